import { fold } from "../../text/words.js";

export interface Technology {
  name: string;
  /** The job it does. Only two of one job are rivals. */
  job: string;
}

/** Spellings are joined by `|`. One marked `*` is an ordinary word too, and counts only with its capital. */
const BY_JOB = {
  database:
    "PostgreSQL|Postgres|psql, MySQL, MariaDB, SQLite, MongoDB|Mongo, DynamoDB, Cassandra*, CockroachDB, SQL Server|MSSQL, Oracle*, Neo4j, InfluxDB, Firestore, CouchDB",
  warehouse: "Snowflake*, BigQuery, Redshift, ClickHouse, DuckDB, Databricks",
  cache: "Redis, Memcached, Valkey",
  queue: "Kafka, RabbitMQ, SQS, NATS, Pulsar*, Kinesis",
  search: "Elasticsearch, OpenSearch, Solr, Algolia, Meilisearch",
  cloud: "AWS, GCP|Google Cloud, Azure*, Heroku, Vercel, Netlify, DigitalOcean, Hetzner",
  orchestration: "Kubernetes|k8s, Nomad*, ECS",
  container: "Docker, Podman",
  provisioning: "Terraform, Pulumi, CloudFormation, OpenTofu",
  language: "TypeScript, JavaScript, Python, Java, Kotlin, Go*|Golang, Rust*, Ruby*, PHP, Swift*, Scala, Elixir*",
  runtime: "Node.js|NodeJS, Deno, Bun*",
  frontend: "React*, Vue|Vue.js, Angular*, Svelte, Preact",
  framework: "Django, Flask*, FastAPI, Rails*, Laravel, Next.js|NextJS, Fastify",
  api: "GraphQL, gRPC, REST*",
  ci: "Jenkins, CircleCI, GitHub Actions, Buildkite",
  repository: "GitHub, GitLab, Bitbucket",
  monitoring: "Datadog, Prometheus, New Relic, Splunk",
  tracker: "Jira, Linear*, Trello, Asana",
  wiki: "Confluence*, Notion*",
  design: "Figma, Sketch*",
  payment: "Stripe*, Adyen, PayPal, Braintree",
  login: "Auth0, Okta, Keycloak, Cognito",
  proxy: "nginx, HAProxy, Traefik, Envoy*",
  system: "Linux, macOS, Windows*, Android, iOS",
};

const KNOWN = new Map<string, Technology & { exactly?: string }>();
for (const [job, list] of Object.entries(BY_JOB)) {
  for (const entry of list.split(", ")) {
    const name = entry.replace(/[*|].*/, "");
    for (const spelling of entry.split("|"))
      KNOWN.set(fold(spelling), { name, job, ...(spelling.endsWith("*") && { exactly: spelling.slice(0, -1) }) });
  }
}

export function technologyOf(name: string): Technology | undefined {
  const known = KNOWN.get(fold(name));
  return !known?.exactly || known.exactly === name ? known : undefined;
}

/** The well-known technologies in a text. A sentence's first word has its capital anyway, so that proves nothing. */
export function technologiesIn(text: string): Technology[] {
  const words = text.match(/[\p{L}\p{N}]+(?:\.js)?/gu) ?? [];
  const found = new Map<string, Technology>();
  for (let place = 0; place < words.length; place++) {
    const word = words[place] ?? "";
    const pair = KNOWN.get(`${word} ${words[place + 1]}`.toLowerCase());
    const known = pair ?? KNOWN.get(word.toLowerCase().replace(".", " "));
    if (pair) place++;
    if (known && (!known.exactly || (known.exactly === word && place > 0))) found.set(known.name, known);
  }
  return [...found.values()];
}
