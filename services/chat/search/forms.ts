import { termsOf } from "../../search/terms.js";

/** English words whose forms no stemmer joins. A question has the plain form, and its answer mostly the past. */
const IRREGULAR = `become became,begin began begun,break broke broken,bring brought,build built,buy bought,catch caught,
  choose chose chosen,come came,deal dealt,draw drew drawn,drive drove driven,eat ate eaten,fall fell fallen,feel felt,
  fight fought,find found,fly flew flown,forget forgot forgotten,freeze froze frozen,get got,give gave given,go went gone,
  grow grew grown,hear heard,hide hid hidden,hold held,keep kept,know knew known,lead led,leave left,lend lent,lose lost,
  make made,mean meant,meet met,pay paid,rebuild rebuilt,rewrite rewrote rewritten,ride rode ridden,rise rose risen,run ran,
  see saw seen,seek sought,sell sold,send sent,show shown,sing sang sung,sit sat,sleep slept,speak spoke spoken,spend spent,
  stand stood,steal stole stolen,stick stuck,swim swam,take took taken,teach taught,think thought,throw threw thrown,
  understand understood,wear wore worn,withdraw withdrew withdrawn,child children,person people,man men,woman women,
  index indices,decide decision`;
/** Words that people cut short when they chat. */
const CLIPPED = `application app,authentication auth,configuration config,database db,dependency dep,document doc,
  environment env,figure fig,information info,maximum max,production prod,repository repo,specification spec,
  statistics stats,temperature temp`;

const FORMS = new Map(
  `${IRREGULAR},${CLIPPED}`
    .split(/,\s*/)
    .flatMap((line) => termsOf(line).map((term) => [term, line.split(" ")] as const)),
);

/** The words that are forms of a term, itself among them. Empty if it is regular. */
export const formsOf = (term: string): string[] => FORMS.get(term) ?? [];
