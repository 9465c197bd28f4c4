import { fold } from "../../../../../services/text/words.js";
import type { AggregateFunction, Comparator, TimePart } from "../../../../../state/query.js";
import type { Meaning } from "../tokens.js";

/** General words by the part they play. Only `filler` is dropped unread, so no word there may change a meaning. */
const TAGS = {
  filler:
    "the,a,an,s,please,kindly,thanks,thank you,hi,hello,hey,ok,okay,me,us,we,i,you,my,our,can you,could you,would you,can i," +
    "can we,could i,tell me,give,give me,let me,let s,i want,i need,i would like,i d like,want to,like to,to know,to see,do,does," +
    "did,there,any,some,ever,so far,to date,altogether,of all time,all time,at all,in the data,in the dataset,in the table," +
    "in the file,in the database,on record,calculate,compute,work out,figure out,find out,look up,generate,a report of,report on," +
    "actually,currently,level,levels,d,ve,re,in them,respectively,of data,look like,still,so,well,just wondering,wondering,i wonder,curious,quick question,quickly,a single,any single,any one," +
    "i m,i am,i was,trying to,looking for,interested in,need,need to know,do you know,any idea,remind me,help me,sorry,cheers,by the way,out of interest,out of curiosity,i d love,would like,right now,at the moment," +
    "yet,anywhere,roughly,approximately,quick one,anything,anyone,someone,somebody,anybody,something,at any point,at any time,on file,on the whole,really,do we know,let me know,good morning,good afternoon,how strongly,how closely,meaning,i e,defined as",
  show: "show,list,display,get,find,fetch,see,view,return,pull,pull up,print,look at,check,check for,plot,chart,graph,analyze,analyse",
  is: "is,are,was,were,be,been,being,equals,equal,equal to,equals to,exactly,set to,marked,marked as,as,called,named,titled",
  of: "of",
  in: "in,at,on,into,among,amongst,out of,across,within,during,inside,throughout,via,through,using",
  for: "for",
  from: "from",
  to: "to",
  with: "with,having,featuring",
  have: "have,has,had,got,include,includes",
  verb:
    "fall on,falls on,fell on,fall within,falls within,fell within," +
    "is grown,are grown,was grown,were grown,originate,originates,originated,originating,involved,affected,released,published,came out,come out,arrive,arrives,arrived,go,goes,went,gone,going,come,comes,came,receive,receives,received,collect,collects,collected,record,recorded,log,logged," +
    "bring,brings,brought,bring in,brings in,brought in,take,takes,took,taken,make,makes,made,done,send,sends,sent,appear,appears," +
    "appeared,occur,occurs,occurred,happen,happened,exist,exists,found,detected,measured,observed,seen,saw,haul,hauled,carry," +
    "carries,carried,place,placed,use,uses,consume,consumed,work,works,worked,live,lives,living,located,based,belong,belongs," +
    "belonging,produce,produces,produced,generated,handle,handles,handled,hold,holds,held,listed,stored,reach,reached,hit,gets,gotten," +
    "dated,reported,perform,performed,issued,raised,wrote,employ,employs,run,ran,coming,come in,came in,take place,took place," +
    "put in,puts in,turns up,crop up,crops up,cropped up,cover,covers,covered,stay,stays,stayed,given,specialise,specialises,specialize,specializes,affected by,suffer from,suffered from,get,gave,offer,offers,supply,supplies,serve,serves,submitted,filed,entered,created,accounts for,account for,accounted for,make up,makes up,made up",
  /** Alone, these may be a state that only some rows are in, so they need more words after them. */
  act:
    "ship,ships,shipped,deliver,delivers,delivered,dropped off,drop off,picked up,pick up,used,working,treat,treated,written," +
    "opened,wait,waits,waited,assigned,employed,processed,supplied,served,billed,paid,managed,manage,manages,owned,own,owns,support,supports,supported,look after,looks after,looked after,taught,teach,teaches,driven,drove",
  sold: "sold,sell,sells,selling,buy,buys,bought,purchase,purchased,order,ordered",
  that: "that,whose,where,while,whenever",
  which: "which,what,whats",
  who: "who,whom",
  when: "when,what time,at what time",
  comma: "",
  /** Only a table of readings gives words to these three. */
  gaps: "",
  lasting: "",
  energy: "",
  and: "and,but,as well as,along with,together with",
  also: "also,too,as well",
  or: "or,nor",
  both: "both",
  either: "either",
  all: "all,whole,entire",
  only: "only,just,solely",
  overall: "overall,in absolute terms,percentage points,percentage point",
  not: "not,isn t,aren t,wasn t,weren t,didn t,don t,doesn t,hasn t,haven t,hadn t,isnt,arent,wasnt,werent,didnt,dont,doesnt,never,neither,outside",
  non: "non",
  except:
    "except,except for,excluding,exclude,other than,apart from,besides,but not,not including,not counting,ignoring,ignore,leave out,leaving out,omitting,omit,aside from,with the exception of,everyone except,everything except,all but",
  no: "no,without,zero,lack,lacks,lacking",
  missing: "missing,blank,empty,null,no value,without a value,unknown,not recorded,not set",
  present: "filled,filled in,a value for",
  yes: "yes,true",
  false: "false",
  by: "by,according to,based on,in terms of,going by",
  split:
    "split,break,break down,breakdown,broken down,group,grouped,down,summarize,summarise,summary,distribution,patterns",
  per: "per",
  each: "each,for each,for every,in each,of each,at each,on each,from each,to each,by each,in every,per each",
  rows: "rows,row,records,record,entries,entry,details,detail,results,data,data points,observations,measurements,readings,reading,everything,times,lines",
  value: "value,values,column,field,figure,figures,amount of",
  count: "how many,number of,count,count of,counts,no of,num of,how often,tally,number,n",
  much: "how much",
  how: "how",
  distinct: "distinct,different,unique,separate,kinds of,sorts of",
  common: "common,frequent,popular,frequently,often,commonly",
  repeated: "more than once,duplicate,duplicated,repeated",
  after: "after,later than",
  before: "before,earlier than",
  ones: "ones,one",
  once: "at least once,once or more",
  next: "then",
  single: "single row,individual",
  second: "second,2nd",
  third: "third,3rd",
  range: "range,spread,swing,swings",
  vary: "vary,varied,fluctuate,fluctuated",
  rate: "rate,rates",
  sort: "sort,sorted,rank,ranked,ranking,ordered by,order by,in order of",
  ascending: "ascending,lowest first,smallest first,low to high,lowest to highest,from lowest to highest",
  descending:
    "descending,highest first,largest first,biggest first,high to low,highest to lowest,from highest to lowest",
  than: "than",
  between: "between",
  orMore: "or more,or above,or higher,or over,or greater,and above,and over,and up",
  orLess: "or less,or fewer,or below,or lower,or under,and below,and under",
  contains: "contains,contain,contained,containing,mentions,mention,mentioning",
  starts: "starts with,start with,starting with,begins with,begin with,beginning with",
  ends: "ends with,end with,ending with,ending in,ends in",
  share: "share,percent,percentage,proportion,fraction,per cent,pct,portion",
  ratio: "ratio",
  divided: "divided by",
  minus: "minus",
  plus: "plus",
  times: "multiplied by",
  together: "added together,combined,together",
  percentile: "percentile",
  compare: "compare,comparison,comparing",
  versus: "versus,vs,against,compared to,compared with",
  difference: "difference,gap,differ",
  change: "change,changed,changes",
  rise: "increase,increased,grow,grew,grown,growth,rise,rose,climb,climbed,gain,gained,go up,went up,gone up",
  fall: "decrease,decreased,fall,fell,drop,dropped,dip,dipped,decline,declined,shrink,shrank,go down,went down,gone down",
  moving:
    "going up,going down,rising,falling,increasing,decreasing,growing,dropping,declining,improving,worsening," +
    "getting better,getting worse,trending up,trending down,on the rise,going up or down,getting better or worse",
  trend: "trend,trends,over time,trending,time series",
  again: "what about,how about,same,same thing,same again,instead,now,make it,narrow,filter,limit,restrict",
  those: "those,these,them,they,it,this",
  their: "their,its,his,her",
  future: "will,won t,shall,forecast,predict,expect,expected,projected",
};
export type Tag = keyof typeof TAGS;

/** Words that join others. They may be left over once the words around them are understood. */
export const GLUE: Tag[] = [
  "is",
  "of",
  "in",
  "for",
  "from",
  "to",
  "with",
  "have",
  "verb",
  "act",
  "sold",
  "that",
  "value",
];

/** Words that give way to the data's own. */
export const WEAK: Tag[] = ["verb", "act", "sold", "rows", "rate", "range", "single", "second", "third"];

/** Words in the names of the columns that hold each end of a movement. */
export const ENDS = {
  from: ["origin", "source", "from", "departure", "sender", "start", "pickup"],
  to: ["destination", "to", "arrival", "recipient", "end"],
};
export const COMES_FROM = /\b(c[ao]mes?|coming|originat\w+) (in )?from $/i;

const FUNCTIONS: [AggregateFunction, string][] = [
  ["sum", "total,totals,sum,summed,sum up,add up,added up,totalled,totaled,totalling,totaling,in total,grand total"],
  ["mean", "average,averages,avg,mean,averaged,averaging,on average,typical"],
  ["median", "median"],
  ["min", "minimum,min"],
  ["max", "maximum,max"],
  ["stddev", "standard deviation,std dev,stddev,stdev,std"],
  ["correlation", "correlation,correlation coefficient,correlated,correlate,correlates"],
];

const COMPARATORS: [Comparator, string][] = [
  [">", "more,greater,higher,larger,bigger,above,over,exceeds,exceed,exceeded,exceeding,in excess of"],
  ["<", "less,fewer,lower,smaller,below,under"],
  [">=", "at least,no less than,no fewer than,not less than,greater than or equal to,more than or equal to"],
  ["<=", "at most,no more than,not more than,up to,less than or equal to"],
  ["!=", "differs from,differ from,different from,disagree with,disagrees with"],
];

const TIMES: [TimePart, string, string][] = [
  ["year", "year,calendar year", "yearly,annual,annually,year by year,year over year,year on year"],
  ["quarter", "quarter", "quarterly,quarter by quarter"],
  ["month", "month", "monthly,month by month,month over month,month on month"],
  ["week", "week", "weekly,week by week"],
  ["day", "day,date", "daily,day by day"],
  ["hour", "hour", "hourly,hour by hour"],
  ["weekday", "weekday,day of the week,day of week,days of the week", ""],
  ["hour_of_day", "hour of the day,hour of day,hours of the day,time of day,time of the day", ""],
  ["day_of_month", "day of the month,day of month", ""],
  ["month_of_year", "month of the year,month of year,calendar month", ""],
];

export const WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
const NUMBERS =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty";

export const SYMBOLS: Record<string, Meaning> = {
  ",": { kind: "word", tag: "comma" },
  ":": { kind: "word", tag: "comma" },
  ";": { kind: "word", tag: "comma" },
  "&": { kind: "word", tag: "and" },
  "=": { kind: "word", tag: "is" },
  "==": { kind: "word", tag: "is" },
  "%": { kind: "word", tag: "share" },
  "#": { kind: "word", tag: "count" },
  "+": { kind: "word", tag: "plus" },
  "-": { kind: "word", tag: "minus" },
  "*": { kind: "word", tag: "times" },
  "×": { kind: "word", tag: "times" },
  "/": { kind: "word", tag: "divided" },
  ">": { kind: "compare", op: ">" },
  "<": { kind: "compare", op: "<" },
  ">=": { kind: "compare", op: ">=" },
  "≥": { kind: "compare", op: ">=" },
  "<=": { kind: "compare", op: "<=" },
  "≤": { kind: "compare", op: "<=" },
  "!=": { kind: "compare", op: "!=" },
  "<>": { kind: "compare", op: "!=" },
  "≠": { kind: "compare", op: "!=" },
};

/** Folded phrases, each with its meanings, the likeliest first. */
export const ENGLISH = new Map<string, Meaning[]>();

function define(phrases: string, meaning: Meaning): void {
  for (const phrase of phrases.split(",").filter(Boolean).map(fold))
    ENGLISH.set(phrase, [...(ENGLISH.get(phrase) ?? []), meaning]);
}

const isTag = (name: string): name is Tag => name in TAGS;
for (const tag of Object.keys(TAGS).filter(isTag)) define(TAGS[tag], { kind: "word", tag });
for (const [fn, phrases] of FUNCTIONS) define(phrases, { kind: "fn", fn });
for (const [op, phrases] of COMPARATORS) define(phrases, { kind: "compare", op });
define("highest,strongest,widest,largest,biggest,greatest,peak,peaks,peaked", { kind: "extreme", direction: "desc" });
define("lowest,weakest,narrowest,smallest", { kind: "extreme", direction: "asc" });
define("top,lead in,leads in", { kind: "extreme", direction: "desc", weak: true });
define("bottom", { kind: "extreme", direction: "asc", weak: true });
define("best", { kind: "extreme", direction: "desc", judged: true });
define("worst", { kind: "extreme", direction: "asc", judged: true });
define("most", { kind: "extreme", direction: "desc", amount: true });
define("least,fewest", { kind: "extreme", direction: "asc", amount: true });
for (const day of WEEKDAYS) define(`${day},${day}s`, { kind: "cycle", part: "weekday", values: [day] });
define("mon fri,mon to fri,weekdays,working days,workdays,business days,week days,a weekday", {
  kind: "cycle",
  part: "day_type",
  values: ["weekday"],
});
define("weekend,weekends", { kind: "cycle", part: "day_type", values: ["weekend"] });
for (const [part, nouns, adverbs] of TIMES) {
  define(nouns, { kind: "time", part });
  define(nouns.replace(/,|$/g, "s,"), { kind: "time", part, plural: true });
  define(adverbs, { kind: "time", part, grouping: true });
}
define("weekday", { kind: "cycle", part: "day_type", values: ["weekday"] });
for (const [value, word] of NUMBERS.split(" ").entries()) define(word, { kind: "number", value });
for (const [word, value] of Object.entries({ thirty: 30, forty: 40, fifty: 50, hundred: 100, thousand: 1000 })) {
  define(word, { kind: "number", value });
}

/** True for a word of the grammar itself. Verbs and "readings" do not count, since data may well be named so. */
export function isFunctionWord(word: string): boolean {
  const meanings = ENGLISH.get(word) ?? [];
  return meanings.some((meaning) => meaning.kind !== "word" || !WEAK.includes(meaning.tag));
}
