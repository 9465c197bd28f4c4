import { GraphQLError, getOperationAST } from "graphql/index.js";
import type { RequestParams } from "graphql-http";
import { createHandler as plainHandler } from "graphql-http/lib/use/fetch";
import { createHandler as streamHandler } from "graphql-sse/lib/use/fetch";
import type { Caller } from "../../../state/user.js";
import type { Served } from "../served.js";
import { readOperation } from "./operation.js";
import { type Asker, resolvers } from "./resolvers.js";
import { schema } from "./schema.js";

const STREAM = "text/event-stream";

export function graphqlHandler(served: Served) {
  const rootValue = resolvers(served);
  return async (request: Request, caller: Caller): Promise<Response> => {
    const contextValue: Asker = { caller, signal: request.signal };
    function onSubscribe(_: unknown, { query, operationName, variables: variableValues }: RequestParams) {
      const read = readOperation(query);
      if ("errors" in read) return { data: undefined, ...read };
      return { schema, ...read, rootValue, contextValue, operationName, variableValues };
    }
    if (request.headers.get("accept") === STREAM) {
      // With no token each operation has its own connection, so no process has to remember one.
      const response = await streamHandler<Asker>({ onSubscribe, authenticate: () => null })(request);
      response.headers.set("x-accel-buffering", "no");
      return response;
    }
    return plainHandler<Asker>({
      onSubscribe(raw, params) {
        const operation = onSubscribe(raw, params);
        if ("errors" in operation) return operation.errors;
        const subscribes = getOperationAST(operation.document, params.operationName)?.operation === "subscription";
        return subscribes ? [new GraphQLError(`A subscription is a stream. Send Accept: ${STREAM}.`)] : operation;
      },
    })(request);
  };
}
