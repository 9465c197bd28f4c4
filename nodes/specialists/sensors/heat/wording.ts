import type { Found, ReadContext, SlotDoubt } from "../../../../state/workflow.js";
import { beyondRules, foundIn, phrase, spansOf } from "./spans.js";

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
  user occupant occupancy occupy occupied people person staff student researcher worker employee personnel human staffed team everyone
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
  task question goal aim study purpose project please available corresponding respective same actual likely instead
  able aware appreciate great good nice clear clearly brief briefly short concise quick quickly detail detailed full complete fully
  idea sense picture number numerical plausible reasonable possible simplicity sake fall back default accordingly consequently
  however although though but yet still otherwise whether why together along alongside plus combine combining pair match align
  relate relation respect regard regarding concerning terms according account arise result stem originate create add added adding
  supply deliver release shed radiate introduce attribute responsible contributed exchange transfer flow physical thermodynamic
  begin start follow following followed subsequently later conclude finish thing
  please go ahead able manage attempt need require required request ask look see check read fetch retrieve pull collect gather
  access query draw leverage employ utilize utilise adopt apply select choose define set fix limit restrict focus cover covering
  spanning observe observed monitor monitored capture captured install installed store stored historic archive archived official
  nearby town area zone facility premises university campus department institute group member colleague scientist
  technician folks guy presumably probably supposedly assumed imagine stand represent representative serve
  basic basically general generally essentially mainly particular specifically namely e g ie i used someone somebody anyone
  outline mention note tell write express return output display interpret discuss comment justify cite ground table summary
  probe gauge diff dt celsius kelvin degree
  ours mine he she him her us itself themselves etc very really actually anyway sure thanks dear assay`);

export const FOLLOW_UP_WORDS =
  list(`assume suppose take taking using change set switch redo repeat rerun recalculate recompute
  estimate that if were only but from by as room instead actually has have there`);

const RECORDS = String.raw`(?:occupancy|occupation|attendance|presence|head ?counts?|badge|people[- ]count\w*)
  (?: (?:data|records?|information|info|sensors?|logs?|counts?|figures|numbers|measurements?|schedule))?`;
const NOT = "(?:n['’]t| not| never)";

/** Remarks whose words, such as "no", could not be passed over anywhere else. */
const ASIDES = phrase(`
  (?:no|without|lack(?:ing|s)?(?: of)?|absent|missing|absence of|(?:do|did|does|have)${NOT}(?: (?:have|got|record|track|log|collect|measure|know))?)
    (?: any| the)?(?: (?:real|actual|measured|recorded))?(?: (?:data|information|records?) (?:on|about|of|for))? ${RECORDS}(?: exists?)?|
  ${RECORDS} (?:(?:is|are|was|were|has|have|does|do)(?:${NOT}(?: been)? (?:available|known|recorded|measured|logged|tracked|collected|counted|exist)|
    (?: unavailable| unknown| missing| lacking))|unknown|unavailable|not available)|
  (?:do${NOT} know|no (?:idea|record of|data on)) (?:how many (?:${PEOPLE})|who|when|the number of (?:${PEOPLE}))|
  (?:nobody|no[- ]one) (?:counted|recorded|logged|tracked)|(?:${PEOPLE}) were${NOT} counted|
  (?:typical|usual|standard|average) (?:(?:sensible|body|heat|output|values?|figures?|gains?) ){1,3}per (?:${PEOPLE})|
  hourly(?= (?:data|temperatures?|readings|values|weather|outdoor|indoor|means?|averages?))|(?:time|occupancy|this|that) window|
  if (?:possible|you can|available|needed|necessary)|as (?:best|well as) you can|when (?:you are |you['’]re )?(?:done|finished)|
  (?:as )?(?:the|a) (?:first|second|next|last|final) step|last(?=,)|
  after (?:that|this|which)|once (?:that is |that['’]s )?done|
  (?:heat[- ]balance|steady[- ]state|simple) model|degree[- ]hours?|day[- ]by[- ]day|(?<=indoors?|inside) ?[-/] ?(?=out)`);
const LIST_MARK = new RegExp(
  String.raw`(?<=^|\n|[.:;] )[ \t]{0,8}(?:\(?[1-6a-f]\)|[1-6]\.|[-*•])(?= +\p{L})(?! (?:${MONTH})\b)|(?<=\p{L} )-(?= \p{L})`,
  "giu",
);

export function readAsides(text: string): Found<true> | undefined {
  return foundIn(true, [...spansOf(ASIDES, text), ...spansOf(LIST_MARK, text)]);
}

/** Words that are harmless one by one, and together ask for something else. */
const OTHER_MEANINGS = phrase(`
  (?:per|by|each|every) hour|(?:per|each|one|single) (?:user|occupant|person)|heat(?:ing|ed)|windows?|instead of|(?:warmer|warm|typical|normal) (?:days?|hours?)|
  (?:first|second|one|two|following)(?: two)? (?:days?|hours?)|(?:start|beginning|finish) of`);
const INVERTED_HOURS = phrase(
  String.raw`out(?:side)?(?: of)?(?: the)?(?: hours)?(?: of)?(?= \d\d?(?:[:.]\d\d| ?[ap]m| to |[-–]))`,
);

export function readOtherMeanings(text: string, { request }: ReadContext): SlotDoubt | undefined {
  const [span] = [...spansOf(INVERTED_HOURS, request), ...spansOf(OTHER_MEANINGS, text)];
  return span && beyondRules(request, span, "asks for more than the heat estimate can do. Reword it, or leave it out.");
}
