import { table } from "./samples.js";

export const EVERYDAY_ANSWERS = [
  {
    about: "pumps",
    tables: [
      table(
        "t1",
        ["pump", "flow:L/min", "power:kW", "runtime:h", "efficiency:%"],
        [
          ["Intake", 450, 7.5, 6120, 78],
          ["Booster", 180, 3, 2450, 64.5],
          ["Sludge", 60, 2.2, 910, 51],
          ["Backwash", 900, 15, 140, 72],
        ],
      ),
    ],
    texts: [
      "The intake pump moves 450 litres every minute and draws seven and a half kilowatts. It has run for more than 6,000 hours, two and a half times as long as the booster.",
      "Backwash is the largest unit (900 L/min, 15 kW) but has logged only 140 hours. Efficiency varies from 51% for the sludge pump to 78% for the intake.",
      "Installed power totals 27.7 kW, with backwash making up over half. The booster and sludge pumps are rated at 3 kW and 2,200 watts, respectively.",
      "The booster delivers «60» litres a minute at 64.5% efficiency.",
      "The sludge pump is the least efficient. It trails the intake pump by «21» percentage points.",
      "The backwash pump has «three» times the flow of the intake pump and draws 15 kW.",
    ],
  },
  {
    about: "hotels",
    tables: [
      table(
        "t1",
        ["hotel", "rooms", "occupancy", "avg_rate:EUR", "complaints"],
        [
          ["Seaview", 120, 0.86, 142.5, 18],
          ["Grand Central", 310, 0.74, 189, 64],
          ["The Larches", 45, 0.91, 98, 3],
          ["Airport Inn", 205, 0.62, 87.25, 41],
        ],
      ),
    ],
    texts: [
      "The Larches is the smallest property, with only 45 rooms, yet it is the fullest at 91%. Guests pay €98 a night there, about half of what Grand Central charges.",
      "Grand Central drew 64 of the 126 complaints, just over half, followed by Airport Inn with 41. The remaining two hotels had 21 between them.",
      "Nightly rates span €87 to €189. Three of the four hotels are more than 70% occupied; the exception is Airport Inn (62%).",
      "Seaview, a 120-room hotel, was «74»% occupied at an average rate of €142.50.",
      "### Airport Inn\n\n- Rooms: 205\n- Occupancy: 62%\n- Complaints: «18»\n\n### Seaview\n\n- Rooms: 120\n- Occupancy: 86%",
      "A night at Seaview is €«46.50» dearer than at Grand Central.",
    ],
  },
  {
    about: "monthly app use",
    tables: [
      table(
        "t1",
        ["month", "signups", "cancellations", "active_users"],
        [
          ["2025-01", 3200, 410, 48000],
          ["2025-02", 2880, 520, 50360],
          ["2025-03", 4100, 495, 53965],
          ["2025-04", 5330, 610, 58685],
          ["2025-05", 4950, 880, 62755],
        ],
      ),
    ],
    texts: [
      "Sign-ups fell 10% in February before jumping 42% in March and a further 30% in April, when they peaked at 5,330.",
      "Active users rose every month, from 48,000 to almost 63,000, a gain of around 31%. Cancellations more than doubled, however, reaching 880 in May.",
      "May brought 4,950 signups and 880 cancellations, a net gain of 4,070. That is 380 fewer signups than the month before.",
      "Cancellations were down «44»% in May, at 880.",
      "There were 4,100 signups in March, up from «3,200» a month earlier.",
      "Over the five months the app averaged 4,092 signups and «683» cancellations a month.",
    ],
  },
  {
    about: "a drug trial",
    tables: [
      table(
        "t1",
        ["arm", "participants", "responders", "mean_reduction:mmHg", "dropouts"],
        [
          ["Placebo", 150, 33, 3.1, 9],
          ["Low dose", 148, 71, 8.4, 12],
          ["High dose", 152, 98, 12.9, 27],
        ],
      ),
    ],
    texts: [
      "The trial enrolled 450 participants in three arms. Response rates were 22% on placebo, 48% on the low dose and 64% on the high dose.",
      "Blood pressure fell by a mean of 12.9 mmHg in the high dose arm, versus 3.1 with placebo, a difference of 9.8 mmHg.",
      "Twenty-seven people dropped out of the high dose group (n = 152), three times as many as in the placebo group. In the low dose group, 71/148 responded.",
      "In the low dose arm, «98» of 148 participants responded.",
      "Dropouts numbered nine, twelve and «seventeen» in the placebo, low dose and high dose arms.",
      "At least «two thirds» of high dose participants responded, and 27 dropped out.",
    ],
  },
  {
    about: "shops by region and channel",
    tables: [
      table(
        "t1",
        ["region", "channel", "orders", "sales:GBP"],
        [
          ["North", "Online", 1820, 91400],
          ["North", "Store", 2410, 84300],
          ["South", "Online", 3050, 167800],
          ["South", "Store", 1990, 73600],
          ["West", "Online", 740, 35200],
          ["West", "Store", 1130, 41900],
        ],
      ),
    ],
    texts: [
      "The South leads with £241,400 in sales, of which £167,800 came online. The North follows on £175,700 and the West trails at £77,100.",
      "Online accounts for about 60% of sales (£294k of £494k), although order counts are nearly level: 5,610 online against 5,530 in store.",
      "| Region | Online | Store |\n|---|---|---|\n| North | £91.4k | £84.3k |\n| South | £167.8k | £73.6k |\n| West | £35.2k | £41.9k |",
      "In the North, stores took 2,410 orders worth £«91,400».",
      "The West had 1,870 orders in all: «1,130» online and «740» in store.",
      "Online sales in the South were £«76,400» lower than in the North.",
    ],
  },
  {
    about: "backups",
    tables: [
      table(
        "t1",
        ["job", "size:GB", "duration:s", "files", "failures"],
        [
          ["mail", 1250, 5400, 2300000, 2],
          ["wiki", 36, 270, 84000, 0],
          ["photos", 4800, 16200, 910000, 7],
          ["ledger", 0.75, 45, 1200, 1],
        ],
      ),
    ],
    texts: [
      "The photos job is by far the biggest, at 4.8 terabytes, and takes four and a half hours. Mail needs an hour and a half for its 1.25 TB.",
      "Ledger is tiny: 750 MB in 1,200 files, done in 45 seconds. Wiki finishes in under five minutes and had zero failures.",
      "Seven of the ten failures came from photos. Mail failed twice, despite holding the most files (2.3 million).",
      "The wiki backup holds 36 GB and takes «45» minutes.",
      "Mail is «1.25» GB in size and contains 2.3M files.",
      "Photos, which is larger than mail, contains «2.3 million» files.",
    ],
  },
  {
    about: "air quality",
    tables: [
      table(
        "t1",
        ["station", "no2:µg/m3", "pm25:µg/m3", "days_over_limit"],
        [
          ["Ring Road", 47.3, 14.2, 38],
          ["Town Hall", 31.8, 11.5, 12],
          ["Harbour", 28.4, 16.9, 21],
          ["Woodland Park", 11.2, 6.3, 0],
        ],
      ),
    ],
    texts: [
      "NO2 is highest at Ring Road, at 47.3 micrograms per cubic metre, more than four times the level in Woodland Park. Harbour has the most PM2.5 (16.9 µg/m³).",
      "Ring Road was over the limit on 38 days, Harbour on 21 and Town Hall on a dozen. Mean NO2 across the stations is just under 30 µg/m³.",
      "Compared with Ring Road, NO2 at Town Hall is about a third lower (31.8 vs. 47.3), and it had 26 fewer days over the limit.",
      "Harbour recorded NO2 of «16.9» µg/m³ and 21 days over the limit.",
      "PM2.5 ranges from 6.3 to «14.2» µg/m³ across the four stations.",
      "No station had more than «30» days over the limit.",
    ],
  },
  {
    about: "budget against spending",
    tables: [
      table(
        "t1",
        ["department", "budget:USD", "spent:USD", "staff"],
        [
          ["Engineering", 850000, 912000, 34],
          ["Marketing", 400000, 352000, 11],
          ["Support", 220000, 218500, 16],
          ["Legal", 130000, 171600, 3],
        ],
      ),
    ],
    texts: [
      "Engineering spent $912,000 against a budget of $850,000, an overrun of $62,000 or 7.3%. Legal overshot by 32%.",
      "Overall spending was $1.65 million, about 3% above the $1.6 million budget. With three staff, Legal spends $57,200 per head.",
      "Marketing was $«48,000» over budget.",
      "Legal had a budget of $«171,600» and has three staff.",
      "Engineering employs 34 people, «63»% of all staff, and spent $912k.",
    ],
  },
  {
    about: "a route",
    tables: [
      table(
        "t1",
        ["leg", "distance:km", "time:min", "ascent:m"],
        [
          ["Keld to Muker", 4.8, 75, 110],
          ["Muker to Gunnerside", 5.6, 90, 85],
          ["Gunnerside to Reeth", 10.1, 165, 240],
        ],
      ),
      table(
        "t2",
        ["day", "high:°C", "rain_chance:%", "wind:km/h"],
        [
          ["Saturday", 17, 20, 14],
          ["Sunday", 12, 75, 38],
        ],
      ),
    ],
    texts: [
      "The walk is 20.5 km long with 435 metres of climbing, and should take five and a half hours. Gunnerside to Reeth is the longest stretch, at 2 hours 45 minutes.",
      "Saturday looks better: 17 degrees, with a one-in-five chance of rain. Sunday is five degrees cooler, with winds of 38 kilometres an hour.",
      "Keld to Muker is about three miles and takes 1 h 15 min. Muker to Gunnerside is 800 m longer but climbs 25 m less.",
      "On Sunday expect a high of 12 °C and a «20»% chance of rain.",
      "Muker to Gunnerside covers 5.6 km. Allow «75» minutes for it.",
      "The wind on Saturday is «24» km/h stronger than on Sunday.",
    ],
  },
  {
    about: "library loans",
    tables: [
      table(
        "t1",
        ["genre", "titles", "loans", "avg_loan_length:days", "change_vs_last_year:%"],
        [
          ["Crime", 4200, 38600, 12.4, 6.5],
          ["Biography", 1900, 7300, 19.1, -11.2],
          ["Picture books", 2600, 41200, 8, 14],
          ["Poetry", 650, 900, 21, -3.8],
          ["Travel", 1100, 4000, 16.5, -22],
        ],
      ),
    ],
    texts: [
      "Picture books were borrowed 41,200 times, up 14% on last year, edging out crime (38,600; +6.5%). Together the two make up 87% of all 92,000 loans.",
      "Three genres declined: travel by 22%, biography by 11.2% and poetry by 3.8%. Poetry is kept the longest, three weeks on average.",
      "Biography loans rose «11.2»% on last year, to 7,300.",
      "Travel has «4,000» titles, which are kept for 16.5 days on average.",
      "Readers keep crime for about 12 days and biography for nearly «19».",
    ],
  },
];
