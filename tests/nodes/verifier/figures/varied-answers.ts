import { table } from "./samples.js";

export const VARIED_ANSWERS = [
  {
    about: "walls and heat loss",
    tables: [
      table(
        "t1",
        ["element", "area:m2", "u_value:W/m2K", "heat_loss_coefficient:W/K"],
        [
          ["Walls", 120, 0.5, 60],
          ["Roof", 80, 0.2, 16],
          ["Windows", 18, 2.8, 50.4],
          ["Floor", 80, 0.35, 28],
        ],
      ),
    ],
    texts: [
      "The walls lose 60 watts for every kelvin of temperature difference, and the windows about 50, even though they cover just 18 square metres.",
      "Altogether the house loses 154.4 W/K. Walls and windows between them are responsible for roughly 72% of that, while the roof contributes only a tenth.",
      "With a U-value of 2.8, the windows are fourteen times as leaky per square metre as the roof (0.2).",
      "The roof loses «28» watts per kelvin, and the walls sixty watts per kelvin.",
      "The roof and floor each cover 80 m², yet the floor loses 12 W/K more. The windows lose over «55» W/K.",
      "Walls, windows and floor lose 60, «28» and «50.4» W/K respectively.",
    ],
  },
  {
    about: "clinics",
    tables: [
      table(
        "t1",
        ["clinic", "appointments", "no_shows", "avg_wait:min", "satisfaction"],
        [
          ["Northgate", 1840, 147, 22.5, 4.2],
          ["Riverside", 2310, 116, 14, 4.6],
          ["Hillcrest", 960, 125, 37.2, 3.7],
          ["St Anne's", 1405, 84, 18.8, 4.4],
        ],
      ),
    ],
    texts: [
      "Riverside was the busiest clinic, handling 2,310 appointments. Its patients waited 14 minutes on average and rated it 4.6. At the other end, Hillcrest saw fewer than a thousand appointments but kept people waiting more than half an hour.",
      "Hillcrest has the worst no-show rate: 125 of its 960 appointments were missed, or 13%. Riverside's rate is only 5%.",
      "Waits range from 14 minutes at Riverside to just over 37 at Hillcrest, a gap of about 23 minutes. Across the four clinics there were 472 no-shows out of 6,515 appointments (7.2%).",
      "Northgate booked 1,840 appointments. Patients there waited «18.8» minutes on average and gave it a score of 4.2.",
      "| Clinic | Appointments | Missed | Wait (min) |\n|---|---|---|---|\n| Riverside | 2,310 | 116 | 14.0 |\n| Northgate | 1,840 | «125» | 22.5 |\n| **Total** | **6,515** | **472** | |",
      "Patients at St Anne's wait «4.8» minutes less than those at Riverside, which had 2,310 appointments.",
    ],
  },
  {
    about: "quarterly accounts",
    tables: [
      table(
        "t1",
        ["quarter", "revenue:USD", "costs:USD", "headcount"],
        [
          ["2024-Q1", 1240000, 980000, 41],
          ["2024-Q2", 1385000, 1010000, 44],
          ["2024-Q3", 1310000, 1125000, 52],
          ["2024-Q4", 1720000, 1190000, 55],
        ],
      ),
    ],
    texts: [
      "Revenue climbed from $1.24 million in Q1 to $1.72 million in Q4, an increase of nearly 39%. Costs grew more slowly, by 21%, over the same period.",
      "After a dip of 5.4% in the third quarter, revenue rebounded by $410,000 in the fourth. Full-year revenue came to $5.66M against costs of $4.3M.",
      "The team grew from 41 to 55 people over the year, adding 14. The biggest jump came in Q3, when eight people joined.",
      "Revenue grew «5.4»% in Q3 to $1.31M, while costs reached $1.125M.",
      "In Q4 the company brought in $1.72 million and spent $«1.19 billion».",
      "- **Q1:** $1.24M revenue, $980k costs\n- **Q2:** $1.39M revenue, $1.01M costs\n- **Q3:** $1.31M revenue, $«1.19M» costs\n- **Q4:** $1.72M revenue, $1.19M costs",
    ],
  },
  {
    about: "crop trial",
    tables: [
      table(
        "t1",
        ["variety", "treatment", "yield:t/ha", "protein:%"],
        [
          ["Skyfall", "irrigated", 9.8, 12.1],
          ["Skyfall", "rainfed", 7.4, 13],
          ["Crusoe", "irrigated", 9.1, 13.2],
          ["Crusoe", "rainfed", 7.9, 13.9],
          ["Zyatt", "irrigated", 10.4, 11.6],
          ["Zyatt", "rainfed", 6.9, 12.5],
        ],
      ),
    ],
    texts: [
      "Under irrigation Zyatt yielded the most, 10.4 tonnes per hectare, but it dropped to 6.9 when rainfed. Crusoe was steadier, at 9.1 and 7.9 t/ha respectively.",
      "Irrigated plots averaged 9.8 t/ha compared with 7.4 t/ha for rainfed ones. Protein ran between 11.6% and 13.9%.",
      "Skyfall gave 2.4 t/ha more when irrigated than when rainfed, although its protein was 0.9 percentage points lower.",
      "Rainfed Crusoe had the highest protein, at 13.9%, and yielded «9.1» tonnes a hectare.",
      "Irrigated:\n\n- Zyatt: 10.4 t/ha\n- Skyfall: 9.8 t/ha\n- Crusoe: 9.1 t/ha\n\nRainfed:\n\n- Crusoe: 7.9 t/ha\n- Skyfall: «9.8» t/ha\n- Zyatt: 6.9 t/ha",
      "All three varieties yielded more than «9.5» t/ha when irrigated.",
    ],
  },
  {
    about: "endpoints",
    tables: [
      table(
        "t1",
        ["endpoint", "requests", "p50_latency:ms", "p99_latency:ms", "error_rate"],
        [
          ["/search", 1250000, 85, 1400, 0.004],
          ["/checkout", 92000, 240, 2100, 0.021],
          ["/login", 410000, 45, 320, 0.012],
          ["/profile", 268000, 30, 180, 0.001],
        ],
      ),
    ],
    texts: [
      "`/checkout` is the slowest endpoint: its median is 240 ms and its p99 is 2.1 seconds. It also fails most often, on about 2% of requests.",
      "/search takes the bulk of the traffic with 1.25 million requests, about three times as many as /login and 62% of the 2.02 million total.",
      "Two endpoints have a p99 above one second: /search (1.4 s) and /checkout (2.1 s). The other two stay under 350 ms.",
      "/login has a p99 latency of «45» ms and an error rate of 1.2%.",
      "The error rate on /search is «4»%, against 0.1% on /profile.",
      "/search and /login served 1.25M and 410k requests. The former has a median latency of 85 ms, the latter «30» ms.",
    ],
  },
  {
    about: "reservoir",
    tables: [
      table(
        "t1",
        ["date", "level:%", "inflow:m3", "temperature:°C"],
        [
          ["2025-03-01", 88, 42000, -1.5],
          ["2025-03-02", 86.5, 38500, 0.4],
          ["2025-03-03", 86, 36000, 3.2],
          ["2025-03-04", 91, 97000, 5.8],
          ["2025-03-05", 93.5, 71000, 4.1],
        ],
      ),
    ],
    texts: [
      "The reservoir started the period 88% full, slipped to a low of 86% on 3 March and ended at 93.5%, a net gain of 5.5 points.",
      "Inflow peaked on March 4 at 97,000 cubic metres, more than double the previous day's 36,000. It eased to 71,000 the next day.",
      "The coldest day was 1 March, at 1.5 degrees below zero. By the 4th it had warmed to 5.8 °C. Daily inflow averaged 56,900 m³ over the five days.",
      "On 1 March the temperature was «1.5» °C and the level 88%.",
      "Inflow was 38,500 m³ on 2 March. The following day it was «97,000» m³.",
      "Between 4 and 5 March inflow fell by «37»%, while the level rose to 93.5%.",
    ],
  },
  {
    about: "survey",
    tables: [
      table(
        "t1",
        ["commute_mode", "respondents", "avg_distance:km"],
        [
          ["Car", 412, 18.3],
          ["Bus", 198, 7.6],
          ["Bicycle", 121, 5.2],
          ["Walking", 49, 1.4],
          ["Train", 220, 31.5],
        ],
      ),
    ],
    texts: [
      "Of the 1,000 respondents, 412 travel by car, about two in five. Train (22%) and bus (19.8%) come next, and fewer than one in twenty walk.",
      "Train commuters travel furthest, 31.5 km on average, roughly six times the distance of bicycle riders. Bus and train together carry 418 people, slightly more than the car's 412.",
      "1. Car – 412 (41%)\n2. Train – 220 (22%)\n3. Bus – 198 (20%)\n4. Bicycle – 121 (12%)\n5. Walking – 49 (5%)\n\nThe top three make up 83% of responses.",
      "More than «half» of respondents go by car, and they cover 18.3 km on average.",
      "The bus is used by 198 people, «22» more than the train.",
      "Bicycle commuters make up «19.8»% of the sample and ride 5.2 kilometres on average.",
    ],
  },
  {
    about: "vans",
    tables: [
      table(
        "t1",
        ["vehicle", "distance:km", "fuel_used:L", "consumption:L/100km", "repair_cost:EUR"],
        [
          ["Van 1", 24500, 2205, 9, 840],
          ["Van 2", 31200, 2558, 8.2, 1310],
          ["Van 3", 12800, 1446, 11.3, 2975],
          ["Van 4", 27900, 2120, 7.6, 0],
        ],
      ),
    ],
    texts: [
      "Van 3 is the thirstiest, burning 11.3 litres per 100 km, whereas Van 4 needs only 7.6. The latter is also the cheapest to keep, with repairs of €0.",
      "The fleet covered 96,400 kilometres on 8,329 litres of fuel. Repairs cost €5,125, of which Van 3 alone accounted for €2,975, or 58%.",
      "Van 2 drove the furthest (31,200 km) and Van 3 the least (12,800 km), less than half as far. Repairs on Van 2 came to a little over 1,300 euros.",
      "Van 1 used «2,120» litres to cover 24,500 km.",
      "Repairs on Van 3 cost just over €«3,000», more than twice those of Van 2.",
      "Van 4 uses 7.6 litres for every 100 kilometres, and Van 2 uses «9».",
    ],
  },
  {
    about: "schools, two years side by side",
    tables: [
      table(
        "t1",
        ["school", "pupils_2023", "pupils_2024", "pass_rate:%"],
        [
          ["Oakfield", 640, 702, 81.5],
          ["Marlowe", 1120, 1064, 74.2],
          ["Kingsmead", 385, 385, 90.1],
          ["Beacon Hill", 810, 891, 68],
        ],
      ),
    ],
    texts: [
      "Oakfield grew from 640 pupils in 2023 to 702 in 2024 (+9.7%), while Marlowe shrank by 56 to 1,064. Kingsmead was unchanged at 385.",
      "Total enrolment rose by 87, from 2,955 to 3,042. Beacon Hill added the most pupils, 81, but has the lowest pass rate at 68%, some 22 points behind Kingsmead.",
      "| School | 2023 | 2024 | Change |\n|---|---:|---:|---:|\n| Oakfield | 640 | 702 | +62 |\n| Marlowe | 1,120 | 1,064 | −56 |\n| Beacon Hill | 810 | 891 | +81 |",
      "In 2024 Marlowe had «1,120» pupils, and nearly three quarters passed.",
      "Marlowe's roll went up «5»% between 2023 and 2024.",
      "Nine in ten pupils pass at Kingsmead. At Oakfield the figure is «74.2»%.",
    ],
  },
  {
    about: "a solar estimate in two tables",
    tables: [
      table(
        "t1",
        ["system_size:kW", "annual_output:kWh", "install_cost:GBP", "annual_saving:GBP", "payback:years"],
        [[4.2, 3780, 6900, 812.7, 8.49]],
      ),
      table(
        "t2",
        ["season", "output:kWh"],
        [
          ["Winter", 380],
          ["Spring", 1170],
          ["Summer", 1480],
          ["Autumn", 750],
        ],
      ),
    ],
    texts: [
      "A 4.2-kilowatt system should generate about 3.8 megawatt-hours a year. It costs £6,900 to install and saves roughly £810 annually, so it pays for itself in about eight and a half years.",
      "Summer brings 1,480 kilowatt hours, almost four times the winter figure of 380. Spring and summer combined supply 70% of the year's output.",
      "**Size:** 4.2 kW\n**Output:** 3,780 kWh/year\n**Saving:** ~£813/yr\n**Payback:** 8–9 years",
      "You would save £«6,900» a year, with payback in 8.5 years.",
      "The panels produce 3,780 kWh a year, of which «1,170» kWh come in autumn.",
      "Payback takes under «eight» years on an outlay of £6.9k.",
    ],
  },
];
