import { table } from "./samples.js";

const plans = table(
  "t1",
  ["plan", "subscribers", "mrr:USD", "churn_rate"],
  [
    ["Free", 48200, 0, 0.094],
    ["Starter", 9150, 82350, 0.052],
    ["Pro", 3020, 147980, 0.027],
    ["Enterprise", 112, 224000, 0.009],
  ],
);
const rain = table(
  "t1",
  ["month", "rainfall:mm", "sunshine_hours"],
  [
    ["2025-04", 52.4, 168],
    ["2025-05", 71.8, 190],
    ["2025-06", 38.1, 242],
    ["2025-07", 12.6, 301],
    ["2025-08", 96.3, 215],
  ],
);
const tickets = table(
  "t1",
  ["priority", "count", "median_resolution:h"],
  [
    ["Low", 540, 52.5],
    ["Medium", 310, 20.25],
    ["High", 95, 6.1],
    ["Critical", 12, 1.5],
  ],
);
const stock = table(
  "t1",
  ["sku", "description", "qty_on_hand", "reorder_level", "unit_price:EUR"],
  [
    ["AX-100", "Hinge, 40 mm", 14, 50, 2.35],
    ["AX-220", "Bracket", 0, 20, 7.9],
    ["BZ-7", "Oak shelf", 6, 10, 41],
  ],
);
const budget = table(
  "t1",
  ["department", "budget:USD", "actual:USD"],
  [
    ["IT", 500000, 562500],
    ["HR", 200000, 184000],
    ["Legal", 150000, 150900],
  ],
);
const link = table("t1", ["correlation", "n"], [[-0.8312, 365]]);

/** Reports on business and weather tables, written and labelled by a model. A false figure stands in «marks». */
export const REPORT_ANSWERS = [
  {
    about: "subscriptions",
    tables: [plans],
    texts: [
      "Enterprise generates the most MRR ($224,000) from just 112 subscribers — an average of $2,000 each.",
      "Although the Free plan has 48,200 subscribers (about 80% of the base), it brings in $0.",
      "Churn falls as the tier rises: 9.4% on Free, 5.2% on Starter, 2.7% on Pro and 0.9% on Enterprise.",
      "Churn is 9.4% on Free, «2.7»% on Starter and «5.2»% on Pro.",
      "Total MRR stands at **$454,330**, with Enterprise contributing nearly half (49.3%).",
      "Pro's churn (2.7%) is about half of Starter's (5.2%).",
      "Enterprise churn is below 1%.",
      "Starter has three times as many subscribers as Pro, but Pro earns $65,630 more.",
      "- **Pro** – 3,020 subscribers, $148.0K MRR, 2.7% churn\n- **Starter** – 9,150 subscribers, $«88.4K» MRR, 5.2% churn",
      "Excluding Free, there are 12,282 subscribers.",
      "Pro would earn $«1.78 million» a year.",
    ],
  },
  {
    about: "weather",
    tables: [rain],
    texts: [
      "July was the driest month, with only 12.6 mm of rain and 301 hours of sunshine.",
      "August was the wettest (96.3 mm), more than seven times July's total.",
      "A total of 271.2 mm fell from April through August, or 54.2 mm per month on average.",
      "Rainfall dropped sharply after May, from 71.8 mm to 38.1 mm in June.",
      "Sunshine climbed steadily from 168 hours in April to a peak of 301 in July, before easing to 215 in August.",
      "June received 1.5 inches of rain.",
      "June received «2.5» inches of rain.",
      "Three of the five months had more than 50 mm.",
      "In August, 96.3 mm of rain fell, 83.7 mm more than in July.",
      "May saw «52.4» mm of rain, compared with «71.8» mm in April.",
    ],
  },
  {
    about: "labels that are common words",
    tables: [tickets],
    texts: [
      "There are 957 tickets: 540 low, 310 medium, 95 high and 12 critical.",
      "Critical tickets are resolved in a median of 90 minutes, versus 52.5 hours for low-priority ones.",
      "High and critical tickets make up 11.2% of the queue (107 tickets).",
      "Most tickets (56%) are low priority.",
      "There are «95» critical tickets.",
      "A dozen tickets are critical.",
      "Low-priority tickets take over two days to resolve.",
    ],
  },
  {
    about: "stock",
    tables: [stock],
    texts: [
      "3 items are below their reorder level. AX-220 (Bracket) is out of stock, with 0 on hand against a reorder level of 20.",
      "The 40 mm hinge has 14 units left, 36 short of its reorder level of 50.",
      "Oak shelves cost €41.00 each; only six remain.",
      "BZ-7 has «10» on hand.",
      "Prices run from €2.35 to €41.",
    ],
  },
  {
    about: "two columns compared",
    tables: [budget],
    texts: [
      "IT spent $562,500 against a budget of $500,000, which is $62,500 (12.5%) over budget.",
      "HR came in 8% under budget.",
      "HR came in «8»% over budget.",
      "HR used 92% of its budget.",
      "Overall, actual spend was $897,400 versus a budget of $850,000.",
      "Legal's budget was $«150,900».",
      "IT exceeded its budget by $62.5K.",
      "| Department | Budget | Actual | Variance |\n|---|---|---|---|\n| IT | $500,000 | $562,500 | +$62,500 |\n| HR | $200,000 | $184,000 | -$16,000 |",
    ],
  },
  {
    about: "a statistic",
    tables: [link],
    texts: [
      "There is a strong negative correlation (r = -0.83, n = 365).",
      "The correlation is «0.83».",
      "Based on 365 days, the two move in opposite directions (−0.831).",
    ],
  },
];
