import { table } from "./samples.js";

export const COMPARING_ANSWERS = [
  {
    about: "warehouses",
    tables: [
      table(
        "t1",
        ["warehouse", "shipments", "late_shipments", "capacity:m3", "used:m3"],
        [
          ["Leeds", 12400, 372, 9000, 7650],
          ["Bristol", 8150, 652, 6000, 5820],
          ["Glasgow", 4300, 86, 5000, 2400],
        ],
      ),
    ],
    texts: [
      "Leeds handled 12,400 shipments, about half of the network's total. Only 372 of them were late.",
      "Late shipments total 1,110. Bristol's 652 are more than Leeds (372) and Glasgow (86) put together.",
      "Glasgow sent 4,300 shipments, of which «372» arrived late.",
      "Leeds has a capacity of «7,650» m³, the largest of the three warehouses.",
      "Bristol had «280» fewer late shipments than Leeds.",
    ],
  },
  {
    about: "share prices",
    tables: [
      table(
        "t1",
        ["date", "open:USD", "close:USD", "volume"],
        [
          ["2025-06-02", 101.2, 103.45, 2140000],
          ["2025-06-03", 103.5, 102.1, 1870000],
          ["2025-06-04", 102, 97.8, 4620000],
          ["2025-06-05", 98.1, 99.25, 3050000],
          ["2025-06-06", 99.4, 104.9, 3910000],
        ],
      ),
    ],
    texts: [
      "The stock closed at $104.90 on Friday, its high for the week, up 5.7% from Thursday's $99.25.",
      "Wednesday saw the heaviest trading, with a volume of 4.62 million, as the close slid to $97.80. Average daily volume was 3.1M.",
      "It opened on Monday at $101.20 and closed that day at $103.45. The lowest close of the week was $97.80.",
      "On June 3 the stock closed at $«103.50» on volume of 1.87 million.",
      "The close on Wednesday was $«4.30» higher than on Tuesday.",
      "Total volume for the week was «14.6 million» shares.",
    ],
  },
  {
    about: "courses",
    tables: [
      table(
        "t1",
        ["course", "enrolled", "completed", "mean_score", "fee:EUR"],
        [
          ["Intro to Python", 480, 312, 74.5, 120],
          ["Data Analysis", 260, 208, 81.2, 240],
          ["Web Basics", 350, 175, 68.9, 90],
          ["Machine Learning", 110, 44, 77, 450],
        ],
      ),
    ],
    texts: [
      "Intro to Python is the most popular course: 480 enrolled and 312 completed it. Data Analysis has the best completion rate, 80%, and the top mean score (81.2).",
      "Only half of those enrolled in Web Basics completed it, and for Machine Learning the share is 40%.",
      "Fees run from €90 (Web Basics) up to €450 (Machine Learning), a fivefold difference. Altogether 1,200 students enrolled.",
      "Machine Learning costs €450, and «110» students completed it.",
      "Students in Web Basics scored «74.5» on average, the lowest of any course.",
      "Data Analysis costs «three» times as much as Intro to Python.",
    ],
  },
  {
    about: "room sensors",
    tables: [
      table(
        "t1",
        ["room", "min_temp:°C", "max_temp:°C", "avg_humidity:%", "peak_co2:ppm"],
        [
          ["Kitchen", 17.5, 26.1, 58, 1240],
          ["Bedroom", 16.2, 20.4, 52, 1680],
          ["Office", 18.9, 24.3, 41, 950],
          ["Cellar", 9.8, 12, 79, 520],
        ],
      ),
    ],
    texts: [
      "The kitchen swung between 17.5 °C and 26.1 °C, a range of 8.6 degrees. The cellar never got above 12 °C.",
      "CO2 peaked at 1,680 ppm in the bedroom and 1,240 in the kitchen; the office stayed below 1,000 ppm.",
      "Humidity is highest in the cellar (79%) and lowest in the office (41%), with the other two rooms at 52–58%.",
      "The bedroom dropped to a minimum of «20.4» °C, with humidity averaging 52%.",
      "The office reached a maximum of «85» °F.",
      "CO2 stayed under «1,500» ppm in all rooms.",
    ],
  },
  {
    about: "donations",
    tables: [
      table(
        "t1",
        ["source", "donors", "raised:GBP", "previous_raised:GBP"],
        [
          ["Events", 640, 48000, 60000],
          ["Online", 3120, 93600, 72000],
          ["Legacies", 6, 210000, 150000],
          ["Corporate", 24, 66000, 66000],
        ],
      ),
    ],
    texts: [
      "Online giving grew by £21,600 to £93,600, whereas events fell by a fifth to £48,000. Corporate income was flat at £66,000.",
      "Events raised £«60,000» from 640 donors.",
      "Legacies increased by «30»%, to £210,000.",
      "Corporate, with «640» donors, raised £66k.",
    ],
  },
  {
    about: "flights",
    tables: [
      table(
        "t1",
        ["airline", "flights", "cancelled", "on_time:%", "avg_delay:min"],
        [
          ["Aerolink", 1920, 38, 81.4, 11.5],
          ["BlueJet", 2740, 137, 68.2, 26],
          ["Coastal Air", 610, 6, 89.7, 6.8],
        ],
      ),
    ],
    texts: [
      "Coastal Air is the most punctual: almost 90% of its flights were on time, and the average delay was under seven minutes.",
      "On-time performance: Coastal Air 89.7%, Aerolink 81.4%, BlueJet 68.2%. Delays averaged 6.8, 11.5 and 26 minutes, in the same order.",
      "Unlike Aerolink, BlueJet was on time only «81.4»% of the time.",
      "Aerolink operated 1,920 flights and cancelled «six».",
      "Delays on BlueJet are «14.5» minutes shorter than on Aerolink.",
    ],
  },
  {
    about: "materials",
    tables: [
      table(
        "t1",
        ["material", "density:kg/m3", "strength:MPa", "price:USD/kg"],
        [
          ["Steel", 7850, 400, 0.9],
          ["Aluminium", 2700, 310, 2.6],
          ["Titanium", 4430, 950, 21],
          ["Oak", 750, 90, 1.4],
        ],
      ),
    ],
    texts: [
      "Steel weighs 7,850 kilograms per cubic metre, nearly three times as much as aluminium, but costs only $0.90 per kilo.",
      "Titanium is the strongest at 950 MPa. It is 44% less dense than steel; however, at $21/kg it is by far the most expensive.",
      "Aluminium (310 MPa) falls 90 MPa short of steel in strength. Oak is the lightest material, at 750 kg/m³.",
      "Aluminium costs $«1.40» a kilogram and has a strength of 310 MPa.",
      "Titanium has a density of «2,700» kg per cubic metre.",
      "Steel's strength is «950» MPa, second only to titanium.",
    ],
  },
  {
    about: "an election",
    tables: [
      table(
        "t1",
        ["candidate", "votes", "share:%", "swing:%"],
        [
          ["Amara Okafor", 18240, 45.6, 6.2],
          ["Tom Reilly", 14880, 37.2, -8.1],
          ["Lena Fischer", 5120, 12.8, 2.4],
          ["Raj Patel", 1760, 4.4, -0.5],
        ],
      ),
    ],
    texts: [
      "A total of 40,000 votes were cast for four candidates. Fischer came third on 12.8%, ahead of Patel on 4.4%.",
      "Okafor and Reilly shared 82.8% of the vote between them. Patel received fewer than 2,000 votes.",
      "Reilly finished second with «18,240» votes.",
      "Fischer's swing was «−2.4»%, and she took 5,120 votes.",
      "Okafor took over «half» of the votes.",
    ],
  },
  {
    about: "cloud costs",
    tables: [
      table(
        "t1",
        ["service", "month", "cost:USD"],
        [
          ["Compute", "2025-07", 8200],
          ["Compute", "2025-08", 9430],
          ["Storage", "2025-07", 2100],
          ["Storage", "2025-08", 2205],
          ["Network", "2025-07", 1500],
          ["Network", "2025-08", 1125],
        ],
      ),
    ],
    texts: [
      "August's bill was $12,760, which is $960 (8.1%) higher than July's $11,800.",
      "What changed in August:\n\n- **Compute** rose 15% to $9,430\n- **Storage** edged up by $105\n- **Network** fell by a quarter, from $1,500 to $1,125",
      "Compute dominates, at 74% of August spend. Over both months it cost $17,630.",
      "Storage cost $«2,205» in July.",
      "Network costs were up $«375» month on month.",
      "In August, compute cost $9,430 and network $«1,500».",
    ],
  },
  {
    about: "training runs",
    tables: [
      table(
        "t1",
        ["run", "accuracy", "loss", "epochs", "train_time:h"],
        [
          ["baseline", 0.842, 0.51, 10, 1.5],
          ["augmented", 0.879, 0.39, 20, 3.25],
          ["large", 0.903, 0.31, 20, 11],
        ],
      ),
    ],
    texts: [
      "The large run reaches 90.3% accuracy, 6.1 percentage points above baseline, but takes 11 hours to train.",
      "Baseline trains in 90 minutes and scores 0.842 on accuracy. All three runs exceed 84% accuracy.",
      "The augmented run has a loss of «0.31» after 20 epochs.",
      "Baseline accuracy is «8.42»%.",
      "The large run needed «ten» epochs and eleven hours.",
    ],
  },
];
