export { findTeam } from "./find-team.js";
export { SAMPLE_PEOPLE } from "./sample.js";
