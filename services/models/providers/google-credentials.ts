import { type AuthClient, GoogleAuth, OAuth2Client } from "google-auth-library";

/** Shared, so that default credentials are looked for once, and their token is kept until it expires. */
let defaultCredentials: GoogleAuth | undefined;

export async function googleCredentials(projectId: string, token: string | undefined): Promise<AuthClient> {
  if (token) return new OAuth2Client({ credentials: { access_token: token } });
  defaultCredentials ??= new GoogleAuth({ projectId, scopes: "https://www.googleapis.com/auth/cloud-platform" });
  // Whatever keeps the credentials from loading is reported as a refused key.
  return defaultCredentials.getClient().catch(() => Promise.reject({ status: 401 }));
}
