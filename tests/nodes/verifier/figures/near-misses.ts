import { table } from "./samples.js";

/** One false figure each, of a kind that lies close to a true one. */
export const NEAR_MISSES = [
  {
    about: "a neighbouring cell",
    tables: [
      table(
        "t1",
        ["foundry", "castings", "late_castings", "strength:MPa", "mass:kg", "avg_days_to_ship", "mean_score"],
        [
          ["Ashby", 580, 41, 310, 2700, 58, 81.2],
          ["Corran", 630, 17, 950, 4430, 22, 74.5],
        ],
      ),
    ],
    texts: [
      "Ashby made 580 castings with a mass of «4,430» kg.",
      "Ashby has the most late castings and the top mean score («74.5»).",
      "Corran stands at «4,430» MPa, and Ashby at 310 MPa.",
      "Late castings total 58. Ashby has «580».",
      "Customers of Ashby wait «41» days, and those of Corran 22 days.",
    ],
  },
  {
    about: "a neighbouring period",
    tables: [
      table(
        "t1",
        ["date", "min_temp:°C", "max_temp:°C", "wind:km/h"],
        [
          ["2025-06-02", 9, 17, 14],
          ["2025-06-03", 11, 21, 30],
          ["2025-06-04", 12, 24, 8],
        ],
      ),
    ],
    texts: [
      "On 2 June it was between «17» and «9» °C.",
      "On 2 June it was between 9 and 17 °C.",
      "Expect «14» degrees on 2 June.",
      "The wind ended at «8» km/h on 3 June.",
      "The wind was 30 km/h on 3 June, against the previous day's «30» km/h.",
    ],
  },
  {
    about: "a part of a text cell",
    tables: [table("t1", ["part", "note"], [["Hinge", "A 40 mm plate for 5-10 kg, kept at -18 °C in 12 cartons."]])],
    texts: [
      "Hinge has a «40» m plate.",
      "Hinge is kept at «18» °C.",
      "Hinge is kept at -18 °C and holds 10 kg.",
      "Hinge fills «12» carts.",
      "Hinge is a 12 carton order.",
    ],
  },
  {
    about: "a computed result",
    tables: [table("t1", ["count"], [[480]])],
    texts: ["That would be «1» person per pickup.", "The query gave 1 row: 480.", "Shipyard,P5,«748290»"],
  },
  {
    about: "a result of one named row",
    tables: [table("t1", ["yard", "id", "loads"], [["Ashby", "P5", 480]])],
    texts: ["That would be «1» person per pickup.", "Ashby,P5,«481»", "Ashby,P5,«7»", "Ashby,P5,480"],
  },
];
