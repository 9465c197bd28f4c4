import { table } from "./samples.js";

export const SUMMARY_ANSWERS = [
  {
    about: "museums",
    tables: [
      table(
        "t1",
        ["museum", "visitors", "ticket_price:EUR", "staff", "rating"],
        [
          ["Maritime", 184000, 14, 42, 4.5],
          ["Natural History", 412500, 18.5, 96, 4.7],
          ["Textile", 23800, 6, 7, 4.1],
          ["Modern Art", 267300, 22, 58, 4.3],
        ],
      ),
    ],
    texts: [
      "Natural History welcomed 412,500 visitors, more than twice as many as Maritime. It also has the best rating, 4.7 out of 5.",
      "Tickets cost between €6 and €22. Modern Art charges the most, yet still drew over a quarter of a million visitors.",
      "The four museums employ 203 staff and had nearly 890,000 visitors between them. Textile, with a staff of seven, accounts for under 3% of visitors.",
      "Maritime charges €14 and is rated «4.3».",
      "Modern Art had «83,300» fewer visitors than Maritime.",
      "With «42» employees, Modern Art is the second-largest museum.",
    ],
  },
  {
    about: "a week of running",
    tables: [
      table(
        "t1",
        ["date", "distance:km", "duration:min", "avg_heart_rate"],
        [
          ["2025-09-01", 5, 27, 148],
          ["2025-09-03", 8.2, 46, 155],
          ["2025-09-05", 6.4, 33, 162],
          ["2025-09-07", 16.1, 98, 144],
        ],
      ),
    ],
    texts: [
      "You ran four times, covering 35.7 km in 3 hours 24 minutes. The longest run was on 7 September: 16.1 km, or about ten miles.",
      "Your heart rate was highest on 5 September, averaging 162 over 33 minutes. On the other days it stayed at 155 or less.",
      "- Mon 1 Sep: 5 km in 27 min\n- Wed 3 Sep: 8.2 km in 46 min\n- Fri 5 Sep: 6.4 km in 33 min\n\nSunday's run added another 16.1 km.",
      "On Wednesday you ran «6.4» km in 46 minutes.",
      "Your average distance was «9.9» km, and your shortest 5 km.",
      "Sunday's run took over «two» hours.",
    ],
  },
  {
    about: "suppliers",
    tables: [
      table(
        "t1",
        ["supplier", "invoices", "amount_due:USD", "overdue:USD", "avg_days_to_pay"],
        [
          ["Harlow Paper", 18, 12450.5, 3200, 41],
          ["Nimbus IT", 7, 48900, 0, 22],
          ["Greenfield Catering", 31, 9875.25, 5410, 58],
          ["Apex Freight", 12, 21300, 1150, 35],
        ],
      ),
    ],
    texts: [
      "Greenfield has $5,410 overdue, 55% of its amount due, and waits 58 days on average to be paid.",
      "Three suppliers have overdue balances: Greenfield Catering ($5,410), Harlow Paper ($3,200) and Apex Freight ($1,150), for a total of $9,760.",
      "Harlow Paper has $«12,450.50» overdue on 18 invoices.",
      "Apex Freight sent «35» invoices, with $21,300 due.",
      "Nimbus IT is paid «19» days later than Harlow Paper on average.",
    ],
  },
  {
    about: "generation mix",
    tables: [
      table(
        "t1",
        ["year", "coal:GWh", "gas:GWh", "wind:GWh", "solar:GWh"],
        [
          [2015, 7600, 10000, 4000, 750],
          [2020, 550, 11100, 7500, 1300],
          [2024, 190, 8600, 8300, 1480],
        ],
      ),
    ],
    texts: [
      "Coal collapsed from 7,600 GWh in 2015 to just 190 GWh in 2024, a fall of 97.5%. Wind more than doubled over the same period.",
      "In 2024 gas (8,600 GWh) was still narrowly ahead of wind (8,300 GWh). Wind and solar combined, however, produced 9,780 GWh.",
      "Gas peaked at 11,100 gigawatt-hours in 2020 and has since declined by 2,500 GWh.",
      "Solar generated «1,300» GWh in 2024, up from 750 GWh in 2015.",
      "In 2020, wind and gas supplied «11,100» and «7,500» GWh respectively.",
      "Wind output in 2015 was «4,000» MWh.",
    ],
  },
  {
    about: "wards",
    tables: [
      table(
        "t1",
        ["ward", "beds", "occupied", "nurses", "avg_stay:days"],
        [
          ["Cardiology", 32, 30, 14, 5.4],
          ["Maternity", 24, 15, 16, 2.1],
          ["Orthopaedics", 40, 34, 12, 7.8],
          ["Paediatrics", 20, 11, 10, 3],
        ],
      ),
    ],
    texts: [
      "Cardiology is the fullest ward, with 30 of 32 beds occupied (94%). Paediatrics is only 55% occupied.",
      "Patients stay longest in Orthopaedics, nearly eight days, against about two in Maternity. Orthopaedics has 12 nurses for its 40 beds.",
      "Maternity has 24 beds and «15» nurses.",
      "The average stay in Paediatrics is «three» weeks.",
      "In Orthopaedics, «40» beds are occupied.",
    ],
  },
  {
    about: "pages",
    tables: [
      table(
        "t1",
        ["page", "views", "bounce_rate", "avg_time:s"],
        [
          ["Home", 152000, 0.38, 42],
          ["Pricing", 48500, 0.27, 95],
          ["Blog", 97200, 0.71, 188],
          ["Contact", 8300, 0.44, 31],
        ],
      ),
    ],
    texts: [
      "Home gets about half of all views (152k), followed by Blog with 97.2k. Contact is a distant last on 8,300.",
      "Blog readers stay the longest, a little over three minutes, but 71% bounce. Pricing has the lowest bounce rate at 27%.",
      "Pricing's bounce rate is 11 points below Home's, and visitors spend 53 seconds more there.",
      "Contact has a bounce rate of «38»% and 8,300 views.",
      "Blog had «twice» as many views as Home.",
      "Pricing was viewed «485,000» times.",
    ],
  },
  {
    about: "salaries",
    tables: [
      table(
        "t1",
        ["role", "location", "median_salary:GBP", "openings"],
        [
          ["Analyst", "London", 52000, 140],
          ["Analyst", "Manchester", 41000, 55],
          ["Engineer", "London", 78000, 320],
          ["Engineer", "Manchester", 60000, 110],
        ],
      ),
    ],
    texts: [
      "Engineers in London earn a median of £78,000, 30% more than in Manchester (£60,000).",
      "London has 460 openings to Manchester's 165. Most are for engineers: 430 in total.",
      "An analyst in Manchester earns £«52,000», and there are 55 openings.",
      "| Role | London | Manchester |\n|---|---|---|\n| Analyst | £52k | £41k |\n| Engineer | £78k | £«52k» |",
      "In London, analysts earn £«26,000» more than engineers.",
    ],
  },
  {
    about: "a water tank",
    tables: [
      table(
        "t1",
        ["roof_area:m2", "annual_rainfall:mm", "collected:L", "daily_demand:L", "days_covered"],
        [[85, 720, 48960, 300, 163.2]],
      ),
    ],
    texts: [
      "An 85 m² roof receiving 720 mm of rain collects roughly 49,000 litres a year. At a demand of 300 litres a day, that lasts about 163 days.",
      "You can expect almost 49 cubic metres, enough for over five months of use.",
      "Collected: 48,960 L\nDemand: 300 L/day\nCovered: 163 days",
      "The roof collects «4,896» litres from 720 mm of rain.",
      "Daily demand is «720» litres, so the water covers 163 days.",
      "That is enough for nearly «160» days.",
    ],
  },
  {
    about: "recycling",
    tables: [
      table(
        "t1",
        ["district", "households", "recycled:t", "landfill:t"],
        [
          ["Eastfield", 12400, 3100, 4650],
          ["Old Town", 6800, 1120, 3080],
          ["Lakeside", 9100, 2950, 2050],
        ],
      ),
    ],
    texts: [
      "Lakeside is the only district that recycled more than it sent to landfill: 2,950 tonnes versus 2,050.",
      "Eastfield recycled 3,100 t, 40% of its waste, or 250 kg per household. Old Town managed just 1,120 t.",
      "The districts sent 9,780 tonnes to landfill, 2,610 more than they recycled. Eastfield alone contributed 48% of the landfill total.",
      "Old Town's 6,800 households sent «1,120» tonnes to landfill.",
      "Lakeside recycled «150» t more than Eastfield.",
      "Eastfield is the largest district, with «9,100» households.",
    ],
  },
  {
    about: "support tickets by week",
    tables: [
      table(
        "t1",
        ["week_start", "opened", "closed", "backlog"],
        [
          ["2025-02-03", 210, 190, 120],
          ["2025-02-10", 245, 205, 160],
          ["2025-02-17", 198, 240, 118],
          ["2025-02-24", 176, 230, 64],
        ],
      ),
    ],
    texts: [
      "The backlog peaked at 160 in the week of 10 February and then shrank to 64, a drop of 60%.",
      "In the week of 17 February, «240» tickets were opened.",
      "The backlog rose from 120 to «64» over the month.",
      "On average «216» tickets were opened each week.",
    ],
  },
];
