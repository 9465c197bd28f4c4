/** An outside service, and the manners that it asks for. */
export interface Service {
  /** As users know it. Each name has one breaker and one queue. */
  name: string;
  /** The variable that holds its address, which messages name. */
  setting: string;
  /** The least time between the starts of two requests. */
  spacingMs?: number;
  /** Requests at once. One, unless given. */
  concurrency?: number;
  /** Limits that a reply announces, which replace those above. */
  limitsOf?(headers: Headers): Pick<Service, "spacingMs" | "concurrency">;
}

export interface WebReply {
  status: number;
  headers: Headers;
  /** With the request's `secrets` hidden. */
  text: string;
}

export interface WebRequest<T> {
  service: Service;
  url: URL;
  method?: "GET" | "POST" | "PUT";
  headers?: Record<string, string>;
  body?: string;
  /** Keys that the request carries. It then follows no redirect, so that they go nowhere else. */
  secrets?: (string | undefined)[];
  /** How long the reply is reused, without its headers. One that `read` refused never is. */
  cacheSeconds?: number;
  /** Gives the result, or throws an `AssayError`. It sees every status; `expectOk` and `jsonOf` word the usual faults. */
  read(reply: WebReply): T;
}

/** Outside services, as one call of one user's run sees them. */
export interface Web {
  fetch<T>(request: WebRequest<T>): Promise<T>;
}
