// By the file that Node loads. Vite reads the bare name as a second copy, whose schemas the handlers refuse.
import { buildSchema } from "graphql/index.js";

export const schema = buildSchema(`
  scalar JSON

  type Query {
    "One of your requests, or null."
    getRequest(requestId: ID!): Request
    "Your requests by any route, the newest first. The limit is at most 100."
    getRequestHistory(limit: Int = 10, userId: String): [Request!]!
    "Your earlier questions that memory finds for the query, the closest first."
    getMemoryContext(query: String!): [Recollection!]!
    "Counts of your own requests."
    getMetrics: Metrics!
  }

  type Mutation {
    "Waits for the answer. It changes no record: see decideQuery."
    executeQuery(query: String!, userId: String, thread: String): Response!
    "Returns at once, with a requestId to subscribe to, fetch or cancel."
    startQuery(query: String!, userId: String, thread: String): Request!
    "Gives the plan, and runs no step. A mutation, since it may call a model."
    planQuery(query: String!): Plan!
    "Makes or refuses the change that a thread waits with."
    decideQuery(thread: String!, pendingId: ID!, approve: Boolean!): Response!
    "True if the request is now cancelled, and false if it ended in another way."
    cancelQuery(requestId: ID!): Boolean!
  }

  type Subscription {
    "Every event of the request, from the first. The last has the phase completed, failed or cancelled."
    queryProgress(requestId: ID!): Progress!
  }

  type Response {
    requestId: ID!
    thread: String!
    "answered, partial, clarify, declined, needs_approval or failed"
    status: String!
    message: String!
    interpretation: String!
    toolsUsed: [String!]!
    "A table for each step that succeeded."
    data: JSON!
    "The id of the table that answers the question."
    result: ID
    analysis: JSON!
    figures: JSON!
    citations: JSON!
    assumptions: JSON!
    warnings: [String!]!
    pending: Pending
    metadata: Metadata!
  }

  type Pending { id: ID!, tool: String!, params: JSON!, preview: String! }

  type Metadata { requestId: ID!, totalDurationMs: Float!, timestamp: String!, error: Boolean! }

  type Request {
    requestId: ID!
    thread: String!
    userId: String!
    "Null for a decision."
    query: String
    "pending, running, done, cancelled or failed"
    status: String!
    timestamp: String!
    response: Response
    error: String
  }

  type Plan {
    "rules or model"
    planner: String
    steps: [Step!]!
    "Why the question would go no further, such as a word that is not understood."
    message: String
  }

  type Step { id: Int!, specialist: String!, tool: String!, params: JSON!, dependsOn: [Int!]!, effect: String! }

  type Recollection {
    request: Request!
    "The share of the query's words that it holds, up to 1. One that is only near in meaning has 0."
    score: Float!
  }

  type Metrics {
    totalRequests: Int!
    successfulRequests: Int!
    failedRequests: Int!
    "Milliseconds, over the successful and failed requests."
    avgDuration: Float!
    "Seconds since this process started."
    uptime: Float!
  }

  type Progress {
    requestId: ID!
    "planning, executing, writing, verifying, retrying, completed, failed or cancelled"
    phase: String!
    "The percentage of the planned steps that have ended, with the answer as one step more. It never falls."
    progress: Int!
    message: String!
    timestamp: String!
  }
`);
