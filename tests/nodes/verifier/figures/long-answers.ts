import { table } from "./samples.js";

const clinics = table(
  "t1",
  ["clinic_name", "appointment_count", "avg_wait_minutes", "no_show_pct", "satisfaction_score"],
  [
    ["NORTH VALLEY - MAIN", 3120, 24.5, 8.31, 4.2],
    ["St. Brigid's", 2210, 41.2, 12.75, 3.6],
    ["Lakeview Family Practice", 1875, 17.9, 5.02, 4.7],
    ["Eastgate", 640, 33.3, 15.4, 3.9],
  ],
);
const energy = table(
  "t1",
  ["year", "solar_mwh", "wind_mwh", "cost:EUR"],
  [
    [2019, 1200, 5400, 910000],
    [2020, 1850, 5150, 884500],
    [2021, 2600, 6020, 1034000],
    [2022, 4100, 5890, 1562300],
  ],
);
const hours = table(
  "t1",
  ["hour", "count"],
  [
    [7, 112],
    [8, 486],
    [9, 391],
    [12, 240],
    [17, 522],
    [18, 305],
  ],
);
const days = table(
  "t1",
  ["weekday", "orders", "avg_basket:USD"],
  [
    ["Monday", 210, 31.2],
    ["Tuesday", 198, 29.85],
    ["Friday", 342, 44.1],
    ["Saturday", 455, 52.6],
    ["Sunday", 301, 47.35],
  ],
);
const staff = table(
  "t1",
  ["first_name", "last_name", "country", "total_sales:USD", "deals"],
  [
    ["Amara", "Okafor", "United Kingdom", 833040.2, 21],
    ["Jonas", "Brandt", "Germany", 775400, 20],
    ["Mei", "Tanaka", "United States", 720160.75, 18],
  ],
);
const heat = table("t1", ["heat_loss:W"], [[1843.2]]);
const growth = table(
  "t1",
  ["region", "current", "previous", "change", "change_percent:%"],
  [
    ["Coast", 5400, 4800, 600, 12.5],
    ["Hills", 2700, 3000, -300, -10],
  ],
);
const regions = table(
  "t1",
  ["year", "region", "sales:USD"],
  [
    [2022, "North", 410000],
    [2022, "South", 380000],
    [2023, "North", 492000],
    [2023, "South", 361000],
  ],
);
const flags = table(
  "t1",
  ["insured", "claims"],
  [
    [true, 812],
    [false, 188],
  ],
);
const weeks = table(
  "t1",
  ["week", "signups"],
  [
    ["2024-09-02", 310],
    ["2024-09-09", 365],
    ["2024-09-16", 292],
    ["2024-09-23", 401],
  ],
);

/** Longer answers and less tidy tables, written and labelled by a model. A false figure stands in «marks». */
export const LONG_ANSWERS = [
  {
    about: "untidy names",
    tables: [clinics],
    options: { question: "Which clinics have waits over 30 minutes?" },
    texts: [
      "Two clinics have average waits over 30 minutes: **St. Brigid's** (41.2 min) and **Eastgate** (33.3 min).",
      "Lakeview has the shortest wait, at about 18 minutes, and the best satisfaction score (4.7 out of 5).",
      "North Valley handles the most appointments (3,120, or 40% of all), with an average wait of 24.5 minutes.",
      "Eastgate's no-show rate (15.4%) is roughly three times Lakeview's (5.0%).",
      "St. Brigid's is 11.2 minutes over your 30-minute threshold.",
      "Lakeview's wait is over «30» minutes.",
      "Eastgate had «30» appointments.",
      "## Summary\n\n**St. Brigid's**\n- Appointments: 2,210\n- Average wait: 41.2 minutes\n- No-shows: 12.8%\n- Satisfaction: «3.9»\n\n**Eastgate**\n- Appointments: 640\n- Satisfaction: 3.9/5",
      "Patients at St. Brigid's wait longest: 41 minutes on average. That's more than double the wait at Lakeview (17.9 minutes).",
      "No-show rates vary widely, from 5.02% at Lakeview to 15.4% at Eastgate.",
      "Waits are longest at St. Brigid's and Eastgate, at 41.2 and 33.3 minutes.",
      "About 1 in 8 patients at St. Brigid's does not turn up.",
      "About «1 in 3» patients at St. Brigid's does not turn up.",
      "Half of the clinics exceed 30 minutes.",
      "Only one clinic, Lakeview, has a wait below 20 minutes.",
      "Across the 7,845 appointments, satisfaction scores run from 3.6 to 4.7.",
      "There are two things to note. First, Eastgate saw only 640 appointments.",
      "| # | Clinic | Wait (min) | No-show % |\n|---|---|---|---|\n| 1 | St. Brigid's | 41.2 | 12.75 |\n| 2 | Eastgate | 33.3 | «12.75» |",
    ],
  },
  {
    about: "years",
    tables: [energy],
    texts: [
      "Solar output more than tripled between 2019 and 2022, from 1,200 MWh to 4,100 MWh.",
      "Solar reached 4.1 GWh in 2022, up 58% year over year.",
      "Wind dipped 4.6% in 2020 but rebounded to 6,020 MWh the following year.",
      "In 2022, solar and wind together generated 9,990 MWh.",
      "Solar made up 41% of generation in 2022.",
      "In 2021 wind produced 3,420 MWh more than solar.",
      "Costs jumped by €528,300 (51%) in 2022, to €1.56 million.",
      "Costs jumped by €528,300 («34»%) in 2022.",
      "Over the 4-year period, costs totalled €4.39M.",
      "Solar has grown every year: 1,200 MWh (2019), 1,850 MWh (2020), 2,600 MWh (2021) and 4,100 MWh (2022).",
      "2020 was the cheapest year at €884,500; 2022 was the most expensive at €«1,034,000».",
      "Compared with 2019, wind output in 2022 was 9.1% higher.",
      "Wind was «9.1»% lower in 2022 than in 2019.",
      "Solar: 1,200 → 4,100 MWh (+242%)",
      "Wind generated «4,100» MWh in 2022.",
      "In 2023, solar should reach «5,600» MWh.",
      "Solar grew 3.4-fold.",
    ],
  },
  {
    about: "hours",
    tables: [hours],
    texts: [
      "Traffic peaks at 5 pm with 522 trips, with a second peak at 8 am (486).",
      "The 17:00 hour is the busiest (522 trips), and 07:00 the quietest («240»).",
      "Noon sees 240 trips.",
      "Hour 9 had 391 trips, out of 2,056 in total.",
    ],
  },
  {
    about: "weekdays",
    tables: [days],
    texts: [
      "Saturday is the busiest day with 455 orders and an average basket of $52.60, while Tuesday is the slowest (198 orders, $29.85).",
      "Saturday and Sunday account for 756 orders, or about 50% of the total.",
      "Baskets on Saturdays are 76% larger than on Tuesdays.",
      "Saturday gets 2.3 times as many orders as Tuesday.",
      "On Fridays, customers spend $«47.35» on average.",
      "Monday and Tuesday each see around 200 orders.",
    ],
  },
  {
    about: "people",
    tables: [staff],
    options: { question: "Who are the top 3 reps?" },
    texts: [
      "The top 3 reps are:\n1. Amara Okafor (UK) — $833,040.20 from 21 deals\n2. Jonas Brandt (Germany) — $775,400 from 20 deals\n3. Mei Tanaka (USA) — $720,161 from «20» deals",
      "Amara Okafor ranks #1 with $833K. She closed 21 deals, one more than Brandt.",
      "Okafor leads Brandt by $57,640 (7.4%).",
      "The US rep sold $720,160.75.",
      "Tanaka closed «3» deals.",
      "All three sold more than $700,000, for a combined $2.33 million.",
      "All three sold more than $«750,000».",
      "Brandt averaged $38,770 per deal.",
      "In second place is Jonas Brandt, whose 20 deals were worth $775,400.",
    ],
  },
  {
    about: "a calculation",
    tables: [heat],
    options: {
      question: "How much heat does a 24 m² wall lose at 20°C inside and -4°C outside?",
      assumptions: [
        { name: "U-value", value: 3.2, unit: "W/m²K", from: "default" },
        { name: "efficiency", value: 0.9, from: "model" },
      ],
      notes: ["14 rows with no reading were left out."],
      passages: [{ id: "p1", title: "Walls", text: "Insulation cut losses by 62.4% across 1,150 homes." }],
    },
    texts: [
      "The 24 m² wall loses about 1.8 kW (1,843 W) at 20 °C inside and −4 °C outside, assuming a U-value of 3.2 W/m²K.",
      "The wall loses «1,843» kW.",
      "I assumed 90% efficiency, and left out 14 rows.",
      "The temperature difference is 24°C.",
      "Insulation cut losses by 62% in a study of 1,150 homes [p1].",
      "Insulation cuts losses by «62»%.",
      "Insulation cut losses by «72»% [p1].",
    ],
  },
  {
    about: "changes as cells",
    tables: [growth],
    texts: [
      "The Coast rose 12.5% to 5,400, up 600 from 4,800.",
      "Hills fell by 300 (10%), from 3,000 to 2,700.",
      "Hills rose by «10»%.",
      "Hills saw a change of -10%.",
      "Hills is currently at «3,000».",
      "Overall, the total grew by 300, or 3.8%.",
    ],
  },
  {
    about: "groups over time",
    tables: [regions],
    texts: [
      "North grew 20% to $492,000 in 2023, while South slipped 5% to $361,000.",
      "North grew «5»% in 2023, while South slipped «20»%.",
      "Total sales rose from $790,000 in 2022 to $853,000 in 2023, an 8% increase.",
      "In 2023, North outsold South by $131,000.",
      "North's share rose from 52% in 2022 to 58% in 2023.",
      "South went from $380K to $361K.",
      "**2022:** North $410,000, South $380,000\n**2023:** North $492,000, South $«380,000»",
      "Sales were up 8% overall.",
      "North sold $902,000 over both years.",
    ],
  },
  {
    about: "yes and no",
    tables: [flags],
    texts: [
      "812 claims were insured and 188 were not, so 81.2% were insured.",
      "There were 1,000 claims, and «821» were insured.",
    ],
  },
  {
    about: "weeks",
    tables: [weeks],
    texts: [
      "The week of September 23 was the best, with 401 sign-ups, 37% more than the week before.",
      "Sign-ups dipped to 292 in the week of Sept 16.",
      "September brought 1,368 signups, averaging 342 per week.",
      "Signups started at 310, rose to 365, fell to 292 and ended at 401.",
      "The week of 2024-09-09 had «310» signups.",
      "The trend is upward (+29%).",
    ],
  },
];
