import type { Found } from "../../../../state/workflow.js";
import { foundIn, phrase, spansOf } from "./spans.js";

const list = (words: string) => words.split(/\s+/);

export const PEOPLE =
  "users?|occupants?|people|persons?|staff|students|researchers|workers|employees|personnel|humans?";

export const MONTH = String.raw`jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|(?:sep|oct|nov|dec)(?:t|\w*ber)?`;

/** Ways to name the quantity that the workflow estimates. */
export const HEAT = phrase(String.raw`
  (?:heat|thermal|internal)[- ](?:generation|gains?|outputs?|loss(?:es)?|loads?|balance|production|emissions?|dissipation|
    release|contribution|estimat\w+|energy|power)|
  how much (?:\w+ )?(?:heat|warmth)|(?:amount|estimate|estimation) of (?:the )?heat|
  (?:body|metabolic|sensible|generated|${PEOPLE})(?:['’]s?)? heat|
  (?:estimate|calculate|compute|quantify|determine|work out)(?: the)?(?: total)? heat(?! index| pump| wave)|
  heat (?:[\w'’]+ ){0,4}(?:generated|produced|emitted|released|dissipated|lost|given off|gave off|${PEOPLE})`);

/** Words that only restate the method or the report. One that could change either is left out, and so is asked about. */
export const WORDS =
  list(`heat thermal warmth internal generation generate gain output loss lose lost load balance production
  produce emission emit emitted dissipation dissipate release contribution contribute give gave given off put out body metabolic
  sensible estimate estimation calculate calculation compute quantify determine work approximate approximation assess evaluate
  derive infer deduce figure find found obtain provide report state present presence analyse analyze analysis perform run carry
  make made explain describe list include summarise summarize help know interested trying try wish curious look going
  user occupant occupancy occupy occupied people person staff student researcher worker employee personnel human team everyone
  occupation attendance activity use usage using used base basis rely judge judging take taken taking treat consider assume assumption suppose
  presume count apply go went subtract minus compare comparison versus vs against relative difference differential differ delta t Δt
  gap gradient contrast between from by via through as than over during across within throughout into per each both two
  temperature temp indoor indoors inside interior outdoor outdoors outside exterior external ambient air weather meteorological
  climate local historical condition station sensor thermometer reading measure measurement record recorded log logged data
  dataset value information series influxdb influx database meteo warmer room lab laboratory office space building site
  city location locate situated place reference source power energy watt w kw kwh mean average total overall daily day date period
  time hour schedule window interval span range uncertainty error bar bound breakdown broken break down amount quantity rate much
  rough roughly approximately simple simply standard normal usual regular typical typically normally usually open opening operating
  method methodology approach formula equation way result answer step steady proxy indicator inclusive only
  due caused attributable attributed come came coming that which who whose where there they them their its those these one ones
  were been being has have had did done should shall must may might s ll ve m re am your yours own so therefore thus hence because
  since first firstly second secondly next finally lastly afterwards additionally addition furthermore moreover well too here
  task question goal aim study purpose project please available corresponding respective same actual likely instead`);

export const FOLLOW_UP_WORDS =
  list(`assume suppose take taking using change set switch redo repeat rerun recalculate recompute
  estimate that if were only but from by as room instead actually has have there weather outdoor outside no`);

const RECORDS = String.raw`(?:occupancy|occupation|attendance|presence|head ?counts?|badge|people[- ]count\w*)
  (?: (?:data|records?|information|info|sensors?|logs?|counts?|figures|numbers|measurements?|schedule))?`;
const NOT = "(?:n['’]t| not| never)";

/** Remarks whose words, such as "no", could not be passed over anywhere else. */
const ASIDES = phrase(String.raw`
  (?:no|without|lack(?:ing|s)?(?: of)?|absent|missing|absence of|(?:do|did|does|have)${NOT}(?: (?:have|got|record|track|log|collect|measure|know))?)
    (?: any| the)?(?: (?:real|actual|measured|recorded))?(?: (?:data|information|records?) (?:on|about|of|for))? ${RECORDS}(?: exists?)?|
  ${RECORDS} (?:(?:is|are|was|were|has|have|does|do)(?:${NOT}(?: been)? (?:available|known|recorded|measured|logged|tracked|collected|counted|exist)|
    (?: unavailable| unknown| missing| lacking))|unknown|unavailable|not available)|
  (?:do${NOT} know|no (?:idea|record of|data on)) (?:how many (?:${PEOPLE})|who|when|the number of (?:${PEOPLE}))|
  (?:nobody|no[- ]one) (?:counted|recorded|logged|tracked)|(?:${PEOPLE}) were${NOT} counted|
  after (?:that|this|which)|once (?:that is |that['’]s )?done|
  (?:heat[- ]balance|steady[- ]state|simple) model|degree[- ]hours?|day[- ]by[- ]day|(?<=indoors?|inside) ?[-/] ?(?=out)`);
const LIST_MARK = new RegExp(
  String.raw`(?<=^|\n|[.:;] )[ \t]{0,8}(?:\(?[1-6a-f]\)|[1-6]\.|[-*•])(?= +\p{L})(?! (?:${MONTH})\b)|(?<=\p{L} )-(?= \p{L})`,
  "giu",
);

export function readAsides(text: string): Found<true> | undefined {
  return foundIn(true, [...spansOf(ASIDES, text), ...spansOf(LIST_MARK, text)]);
}
