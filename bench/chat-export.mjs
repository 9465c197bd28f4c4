// A made-up workspace: 20 channels, 60 people, threads, mentions, and words as unevenly spread as in real text.
const FIRST = "Ada Ben Cleo Dev Emil Faye Gus Hana Ivo Jun Kira Leon".split(" ");
const LAST = "Okafor Lindqvist Moreau Tanaka Reyes".split(" ");
const PEOPLE = FIRST.flatMap((first) => LAST.map((last) => `${first} ${last}`));
const TOOLS = "PostgreSQL Redis Kafka Terraform Grafana Docker Kubernetes React".split(" ");
const SMALL = "the to a and of is in we it for on that this with was be have are not but".split(" ");
const COMMON =
  `build test deploy release review customer issue meeting change update service team error request report plan
  ticket branch server query page design budget invoice contract schedule backup migration dashboard alert latency cache
  queue login export billing roadmap outage vendor staging rollback certificate onboarding refund forecast audit`.split(
    /\s+/,
  );
const SYLLABLES = "ba den fi gor ka lum mi nor pa quin ro sul ta vek wo zan bri cho dra fle gru pli sto tru".split(" ");
const rareWord = (rank) => [...rank.toString(24)].map((digit) => SYLLABLES[Number.parseInt(digit, 24)]).join("");
const WORDS = [...COMMON, ...Array.from({ length: 30_000 }, (_, rank) => rareWord(rank + 24))];

export const START = Date.UTC(2024, 0, 1);

export function* messagesOf(count) {
  let seed = 1;
  const random = () => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return seed / 2 ** 32;
  };
  const oneOf = (items) => items[Math.floor(random() * items.length)];
  const word = () => WORDS[Math.floor(5 * (WORDS.length / 5) ** random()) - 5];
  const phrase = (length) => Array.from({ length }, () => (random() < 0.45 ? oneOf(SMALL) : word())).join(" ");
  const sentence = () => `The ${phrase(3 + Math.floor(random() * 14))}${random() < 0.15 ? "?" : "."}`;
  let [channel, thread] = [];
  for (let index = 0; index < count; index++) {
    const opens = index % 8 === 0;
    if (opens) [channel, thread] = [`team-${Math.floor(random() * 20)}`, random() < 0.3 ? `m${index}` : undefined];
    const chance = random();
    const lead =
      chance < 0.01
        ? `We decided to use ${oneOf(TOOLS)} for the ${word()} ${word()}.`
        : chance < 0.06
          ? `@${oneOf(PEOPLE)} can you check the ${phrase(4)} by tomorrow?`
          : sentence();
    yield {
      id: `m${index}`,
      channel,
      author: oneOf(PEOPLE),
      timestamp: new Date(START + index * 300_000).toISOString(),
      text: random() < 0.6 ? `${lead} ${sentence()}` : lead,
      ...(thread && !opens && { thread_id: thread }),
    };
  }
}

export const RARE = WORDS[2000];
