import { table } from "./samples.js";

export const TERSE_ANSWERS = [
  {
    about: "call centre teams",
    tables: [
      table(
        "t1",
        ["team", "calls_answered", "calls_abandoned", "avg_handle_time:s", "agents"],
        [
          ["Billing", 8420, 610, 312, 14],
          ["Technical", 5130, 940, 588, 18],
          ["Sales", 3975, 120, 245, 9],
          ["Retention", 1260, 85, 431, 4],
        ],
      ),
    ],
    texts: [
      "Billing answered the most calls (8,420) with a team of 14 agents. Technical answered 5,130 but saw 940 abandoned, the most of any team.",
      "A typical Technical call lasts nearly ten minutes, compared with just over four for Sales. Billing sits in between at 5.2 minutes.",
      "In all, 18,785 calls were answered and 1,755 abandoned. Technical is responsible for 54% of the abandoned calls while employing 40% of the agents.",
      "Retention is the smallest team. Its four agents answered 1,260 calls, and «120» were abandoned.",
      "Sales calls are «67» seconds longer than Billing calls on average.",
      "Billing (14 agents), Technical (18) and Sales («4») are the largest teams.",
    ],
  },
  {
    about: "electricity by month",
    tables: [
      table(
        "t1",
        ["month", "usage:kWh", "cost:GBP", "avg_temp:°C"],
        [
          ["2024-10", 310, 86.8, 11.2],
          ["2024-11", 425, 119, 7.4],
          ["2024-12", 560, 162.4, 4.1],
          ["2025-01", 610, 176.9, 2.3],
          ["2025-02", 505, 146.45, 3.8],
        ],
      ),
    ],
    texts: [
      "You used 2,410 kWh between October and February, costing £691.55. January was the most expensive month at £176.90, roughly double October's bill.",
      "Usage climbed steadily to a January peak of 610 kWh, then dropped 17% to 505 kWh in February. The average temperature that month was 3.8°C.",
      "December's 560 kWh was 135 kWh above November's. That works out at £0.29 per kWh, and the bill was up by £43.40.",
      "Your bill for November was £«162.40», for 425 kWh.",
      "January was «1.8» °C warmer than December, and usage reached 610 kWh.",
      "On average you paid £«148» a month, with a low of £86.80 in October.",
    ],
  },
  {
    about: "countries",
    tables: [
      table(
        "t1",
        ["country", "population", "gdp:USD", "life_expectancy:years", "urban_share:%"],
        [
          ["Norland", 5400000, 482000000000, 83.2, 84],
          ["Estavia", 38200000, 688000000000, 77.6, 60],
          ["Port Sable", 620000, 9100000000, 74.9, 47],
          ["Velmark", 10500000, 291000000000, 79.1, 74],
        ],
      ),
    ],
    texts: [
      "Estavia has both the largest population (38.2 million) and the largest economy ($688 billion). Norland, with a seventh of its population, produces $482bn.",
      "GDP per capita is about $89,000 in Norland and $18,000 in Estavia. Velmark's population is 10.5m, of whom 74% are urban.",
      "Port Sable's GDP is $«9.1 million», and its life expectancy 74.9 years.",
      "Life expectancy exceeds «75» years in every country.",
      "Velmark has «5.1 million» fewer people than Norland.",
    ],
  },
  {
    about: "test runs",
    tables: [
      table(
        "t1",
        ["suite", "passed", "failed", "skipped", "duration:s", "coverage:%"],
        [
          ["unit", 1482, 3, 12, 48.2, 91.4],
          ["integration", 316, 11, 5, 412, 72.8],
          ["browser", 88, 7, 0, 965, 55],
        ],
      ),
    ],
    texts: [
      "There were 21 failures in total: 11 in integration, seven in browser and three in unit. Another 17 tests were skipped.",
      "The browser suite is the slowest at about 16 minutes, twenty times longer than the unit suite, and reaches only 55% coverage.",
      "| Suite | Passed | Failed | Time | Coverage |\n|---|---|---|---|---|\n| unit | 1,482 | 3 | 48 s | 91% |\n| integration | 316 | 11 | 6m 52s | 73% |\n| browser | 88 | 7 | 16 min | 55% |",
      "In the unit suite 1,482 tests passed, «12» failed and «3» were skipped.",
      "Integration coverage (72.8%) is «18.6» points above unit coverage.",
      "**integration** — 316 passed / «7» failed / 5 skipped",
    ],
  },
  {
    about: "flats for rent",
    tables: [
      table(
        "t1",
        ["address", "bedrooms", "area:m2", "rent:EUR", "distance_to_station:m"],
        [
          ["12 Linden Street", 2, 64, 1150, 350],
          ["4 Canal Walk", 1, 41, 890, 1200],
          ["88 Park Avenue", 3, 97, 1780, 600],
          ["7 Mill Lane", 2, 58, 990, 2100],
        ],
      ),
    ],
    texts: [
      "The cheapest option is 4 Canal Walk, a one-bedroom flat of 41 m² at €890 a month. For €100 more, 7 Mill Lane offers two bedrooms, though it is 2.1 km from the station.",
      "Two flats cost less than €1,000. The average rent is about €1,200, and sizes go from 41 to 97 square metres.",
      "12 Linden Street is closest to the station (350 m). At €1,150 for 64 m², it costs roughly €18 per square metre.",
      "88 Park Avenue has «two» bedrooms and rents for €1,780.",
      "7 Mill Lane is within «2» km of the station and costs €990.",
      "The largest flat rents for €«1,150» a month.",
    ],
  },
  {
    about: "campaigns",
    tables: [
      table(
        "t1",
        ["campaign", "impressions", "clicks", "conversions", "spend:USD"],
        [
          ["Spring Sale", 840000, 21000, 630, 12600],
          ["Retargeting", 215000, 9675, 580, 4350],
          ["Brand Video", 1900000, 7600, 76, 15200],
        ],
      ),
    ],
    texts: [
      "Retargeting was the most efficient: 580 conversions on a spend of $4,350, or $7.50 each. Brand Video paid $200 per conversion.",
      "Spring Sale turned 840K impressions into 21K clicks (a 2.5% click-through rate) and 630 conversions, which is 3% of clicks.",
      "Brand Video took 47% of the $32,150 spent but delivered just 6% of conversions. It got 13,400 fewer clicks than Spring Sale.",
      "Retargeting drew 9,675 clicks from «840,000» impressions.",
      "Spring Sale cost $«2,600» more than Brand Video.",
      "Spring Sale and Retargeting together produced «1,286» conversions.",
    ],
  },
  {
    about: "bird counts by site and year",
    tables: [
      table(
        "t1",
        ["site", "year", "pairs", "chicks"],
        [
          ["North Cliff", 2022, 420, 310],
          ["North Cliff", 2023, 385, 205],
          ["North Cliff", 2024, 350, 240],
          ["The Stack", 2022, 150, 120],
          ["The Stack", 2023, 180, 162],
          ["The Stack", 2024, 225, 198],
        ],
      ),
    ],
    texts: [
      "North Cliff has lost 70 pairs since 2022, falling from 420 to 350. The Stack, by contrast, has grown by 50%, to 225 pairs in 2024.",
      "In 2023, 367 chicks fledged across both sites, down from 430 the year before. Numbers recovered to 438 in 2024.",
      "At The Stack, pairs numbered 150, 180 and 225 in 2022, 2023 and 2024. Chicks there rose from 120 to 198 over the same years.",
      "North Cliff raised «205» chicks in 2024, from 350 pairs.",
      "Pairs at The Stack went 150 → «225» → «180» over the three years.",
      "Between 2022 and 2023, chicks at North Cliff increased by «105».",
    ],
  },
  {
    about: "a loan",
    tables: [
      table(
        "t1",
        ["principal:USD", "annual_rate:%", "term:years", "monthly_payment:USD", "total_interest:USD"],
        [[250000, 5.25, 25, 1498.12, 199435.8]],
      ),
    ],
    texts: [
      "Borrowing $250,000 at 5.25% over 25 years costs $1,498.12 a month. You would pay just under $200,000 in interest.",
      "On a quarter of a million dollars, the interest comes to about $199k, or 80% of the principal.",
      "The 25-year loan has a monthly payment of roughly $1,500; in total you repay $449,436 in principal and interest.",
      "Your monthly payment would be $«1,489.12» at a rate of 5.25%.",
      "Interest adds up to more than $«200,000» over the 25-year term.",
      "The total interest is $«250,000».",
    ],
  },
  {
    about: "production lines",
    tables: [
      table(
        "t1",
        ["line", "shift", "units", "defects", "downtime:min"],
        [
          ["Line A", "day", 5200, 52, 35],
          ["Line A", "night", 4700, 94, 80],
          ["Line B", "day", 6100, 43, 20],
          ["Line B", "night", 5800, 70, 125],
        ],
      ),
    ],
    texts: [
      "The worst downtime was on Line B at night: just over two hours. During the day the same line stopped for only 20 minutes.",
      "Line A's defect rate doubles from 1% on the day shift to 2% at night. Total downtime across lines and shifts was 4 hours 20 minutes.",
      "On the night shift, Line A made «5,200» units with 94 defects.",
      "Line B had «70» defects by day and «43» at night.",
      "Line A lost «145» minutes to downtime in total.",
    ],
  },
  {
    about: "foods",
    tables: [
      table(
        "t1",
        ["food", "calories", "protein:g", "fat:g", "sodium:mg"],
        [
          ["Lentil soup", 230, 14, 4.5, 680],
          ["Chicken wrap", 510, 32, 19, 1150],
          ["Greek salad", 340, 9, 28, 890],
          ["Oat bar", 190, 4, 7, 95],
        ],
      ),
    ],
    texts: [
      "The chicken wrap packs 32 grams of protein, over twice the soup's 14 g, but also 1.15 g of sodium.",
      "For fewer calories choose the oat bar (190) or the lentil soup (230). Neither has more than 7 g of fat.",
      "A lentil soup plus an oat bar comes to 420 calories and 18 g of protein — 90 calories less than the wrap.",
      "Greek salad contains «28» g of protein and 890 mg of sodium.",
      "The oat bar has just «95» g of sodium.",
      "The wrap has «50»% fewer calories than the salad.",
    ],
  },
];
