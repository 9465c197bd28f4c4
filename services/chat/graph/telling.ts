import { termsOf } from "../../search/terms.js";

/** Words that any topic may have. They would join facts that share only their manner. */
const GENERAL = new Set(
  termsOf(`able actually add agree already always another anyone anything around ask available away back bad believe best
  better big bit call change check come completely cool could couple day decide decision definitely different done down
  early easy else end enough even ever every everyone everything feel few find fine finish first five four get getting give
  glad go goes going gone gonna good got great guess happen happy hard hello help hey hi hope hour idea instead keep kind
  know last later least less let like little long look lot love made make many may maybe mean might minute moment month
  more morning most much must need never new next nice no not nothing now off often oh ok okay old once one only other
  out over own people per plan pretty probably put quite rather ready real really right said same say second see seem
  set show since someone something sometimes soon sorry sound start still stuff super sure take team tell ten thank thing
  think though thought three through time today together tomorrow took totally try two under until up use want way week
  well went while without won work wow yeah year yes yesterday yet amazing awesome
  monday tuesday wednesday thursday friday saturday sunday january february march april june july august september
  october november december`),
);

/** Whether a search term says what a text is about. */
export const isTelling = (term: string): boolean => term.length > 1 && !GENERAL.has(term) && !/^\d/.test(term);
