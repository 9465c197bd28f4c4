import { useLayoutEffect, useState } from "preact/hooks";
import { KEY_WANTED, key } from "../api/request.js";
import { forgetDraft } from "../thread/composer.js";
import { SignIn } from "./sign-in.js";
import { Workspace } from "./workspace.js";

function signOut() {
  key.forget();
  forgetDraft();
  // A fresh page holds nothing of this user's.
  location.replace(location.pathname);
}

export function App() {
  const [keyWanted, setKeyWanted] = useState(false);
  useLayoutEffect(() => addEventListener(KEY_WANTED, () => setKeyWanted(true)), []);
  return keyWanted ? <SignIn onDone={() => setKeyWanted(false)} /> : <Workspace onSignOut={signOut} />;
}
