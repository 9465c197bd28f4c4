import type { Source } from "../../state/source.js";

const COLUMNS = ["diner", "diet", "allergies", "favourites", "dislikes"];

/** Jun Watanabe has no row, and Priya's leaves the allergy empty. */
const ROWS = [
  ["Raj Mehta", "vegetarian", "none", "thali", null],
  ["Sarah Lindqvist", "pescatarian", "none", "salads", "mushrooms"],
  ["Mike Okafor", "omnivore", "peanuts", "kebabs", null],
  ["Priya Nair", "vegan", null, "dosa", null],
  ["Tomas Berg", "vegetarian", "shellfish", "curries", null],
  ["Leila Haddad", "halal", null, "biryani", "okra"],
];

/** What the sample's people eat. Its names are ones that no question on the other sample tables uses. */
export const foodSample: Source = {
  name: "the food sample",
  sample: true,
  version: async () => "1",
  describe: async () => [{ name: "diners", columns: COLUMNS.map((name) => ({ name, type: "text" })) }],
  scan: async () => ({ rows: ROWS }),
};
