// What a token may do, in a player's words.

/** @type {Record<string, string>} */
const SCOPES = {
  read: "see your games as you do",
  play: "sit down, move and resign for you, seeing your cards",
  chat: "talk in your name",
  account: "manage your handle",
};

/** @param {string[]} scopes */
export const rightsOf = (scopes) => scopes.map((scope) => SCOPES[scope] ?? scope);
