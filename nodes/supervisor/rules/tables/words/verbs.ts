import { stemmer } from "stemmer";

/** Each verb, and then its irregular past forms. */
const IRREGULAR =
  "begin began begun,break broke broken,build built,catch caught,choose chose chosen,draw drew drawn,drive drove driven," +
  "feed fed,fly flew flown,freeze froze frozen,give gave given,leave left,lend lent,lose lost,meet met,pay paid," +
  "ride rode ridden,send sent,shoot shot,sow sown,steal stole stolen,swim swam swum,take took taken,win won," +
  "withdraw withdrew withdrawn,write wrote written";
const PRESENT = new Map(
  IRREGULAR.split(",").flatMap((forms) => {
    const [verb = "", ...past] = forms.split(" ");
    return past.map((form) => [form, verb] as const);
  }),
);
const PARTICLES = new Set(["out", "up", "in", "off"]);
/** As in "check-ins". */
export const PLURAL_PARTICLE = /^(out|up|in|off)s$/;

// The stemmer keeps the "y" of "flying" and "pay" only in some forms, so it is evened out.
export const rootOfVerb = (word: string): string => stemmer(PRESENT.get(word) ?? word).replace(/y$/, "i");

/** Words for one kind of event. A phrasal verb is written as its noun is. */
const EVENTS = [
  "loan borrow lend checkout takeout",
  "rental rent",
  "capture catch",
  "trip ride journey",
  "flight fly",
  "fill fillup refill refuel",
  "booking reservation reserve appointment",
  "start begin depart departure",
  "end finish",
  "join signup register registration enrol enroll enrolment",
  "hire recruit",
  "leave quit terminate termination",
  "open create",
  "close closure resolve resolution",
  "pay payment",
  "donation donate give gift",
  "ship shipment dispatch",
  "deliver delivery",
  "arrive arrival",
  "admit admission",
  "publish publication pub",
  "expire expiry expiration",
  // A booking is no book, so a noun in "-ing" is kept whole.
].map((words) => words.split(" ").map((word) => (word.endsWith("ing") ? word : rootOfVerb(word))));

export const isPast = (phrase: string): boolean => {
  const [verb = ""] = phrase.toLowerCase().split(" ");
  return verb.endsWith("ed") || PRESENT.has(verb);
};

/** The roots that a verb may stand for: its own, or else those of other words for the same event. */
export function verbRoots([verb = "", second, more]: string[]): string[][] {
  const particle = second?.replace(PLURAL_PARTICLE, "$1");
  if (more || (particle && !PARTICLES.has(particle))) return [];
  const root = rootOfVerb(verb);
  const plain = [root, `${root}e`].map((each) => rootOfVerb(each + particle));
  const own = particle ? [...plain, ...(particle === "out" ? [root] : [])] : [root];
  return [own, EVENTS.filter((event) => own.some((each) => event.includes(each))).flat()];
}
