import { describe, test } from "vitest";
import { asksBack, gives } from "../../../support/converse.js";

const GRANTS = {
  "grants.csv": `grant_id,status,requested_date,awarded_date
G1,Spent,2023-11-01,2024-01-10
G2,Awarded,2023-12-01,2024-02-10
G3,Lapsed,2024-03-01,2024-04-10
G4,Awarded,2024-12-01,2025-01-10
G5,Refused,2024-05-01,
G6,Pending,2024-06-01,
G7,Pending,2024-07-01,`,
};
const CLAIMS = {
  "claims.csv": `claim_id,status,claim_date,approval_date
C1,Approved,2025-01-01,2025-01-10
C2,Rejected,2025-01-02,2025-01-11
C3,Pending,2025-01-03,`,
};
const CHARITY = {
  "members.csv": `member_id,name,county,signup_date
1,Ona Birk,Kent,2023-01-05
2,Rex Holt,Fife,2023-06-05
3,Ida Quill,Fife,2025-02-01`,
  "gifts.csv": "gift_id,member_id,date,amount\n1,1,2025-03-01,5\n2,2,2025-04-01,7\n3,1,2024-04-01,9",
};
const TOWNS = ["Deal,Kent", "Hythe,Kent", "Elie,Fife"];
const SALES = {
  "sales.csv": [
    "sale_id,town,county,channel,amount",
    ...Array.from({ length: 12 }, (_, index) => `${index},${TOWNS[index % 3]},${index % 2 ? "Web" : "Shop"},10`),
  ].join("\n"),
};

describe("a verb that names a date and a status", () => {
  test.each([
    ["How many grants were awarded?", 4],
    ["How many grants did we award in 2024?", 3],
    ["How many grants have not been awarded yet?", 3],
    ["How many grants were not awarded in 2024?", 4],
    ["When was the first grant awarded?", "2024-01-10"],
  ])("means the date, which later states have too: %s", gives(GRANTS));

  test.each([
    ["How many grants are awarded?", 2],
    ["How many awarded grants?", 2],
    ["How many grants are pending? / and awarded?", 2],
    ["How many grants were awarded? / and pending?", 2],
  ])("means the status where that is asked about: %s", gives(GRANTS));

  test.each([["How many claims were approved?", 1]])("is not told by a date of any decision: %s", gives(CLAIMS));
});

describe("not until", () => {
  test.each([["How many grants weren't awarded until 2025?", 1]])(
    "is that period, if it is the last: %s",
    gives(GRANTS),
  );

  test.each([
    ["How many grants were not awarded until 2024?", "were awarded since 2024"],
    ["How many grants did we not award until March 2024?", "did we award in March 2024"],
  ])("is asked back where later rows could count: %s", asksBack(GRANTS));
});

describe("a verb that the rows' own date is not about", () => {
  test.each([
    ["How many members gave in 2025?", 2],
    ["How many members did not give in 2024?", 2],
    ["How many members did we get in 2025?", 1],
  ])("goes by the events that it names: %s", gives(CHARITY));

  test.each([["How many members did we have in 2025?", "had gifts in 2025"]])("is asked back: %s", asksBack(CHARITY));

  test.each([
    ["When was the last grant refused?", "does not say when"],
    ["How many grants lapsed in 2024?", "in 2024 by awarded date"],
  ])("has no time: %s", asksBack(GRANTS));
});

describe("a follow-up", () => {
  test.each([
    ["How many grants were awarded in 2024? / what about requested?", 5],
    ["How many grants did we award in 2024? / what about requested?", 5],
  ])("moves the period to the date of its verb: %s", gives(GRANTS));

  test.each([
    ["Total amount in Elie / what about Kent?", 80],
    ["Total amount in Kent / and Elie?", 40],
    ["Total amount in Kent / and Web?", 40],
  ])("replaces a condition only on a column that nests with its own: %s", gives(SALES));

  test.each([["Total amount of gifts in Kent / and Rex Holt?", 7]])("replaces a trait by a name: %s", gives(CHARITY));
});
