/** What the page asks the server about accounts, and about who sees what. */

import { ask, get, send } from "../api/client";
import type { Schemas } from "../api/types";

export type Account = Schemas["Account"];
export type Collection = Schemas["Collection"];
export type Restriction = Schemas["Restriction"];
export type Role = Account["role"];
export type Rules = Schemas["Rules"];
export type Token = Schemas["Token"];

export const sessionApi = {
  get: async () => (await get<Schemas["Session"]>("/session")).account,
  signIn: (name: string, password: string) => send("POST", "/session", { name, password }),
  signOut: () => send("DELETE", "/session"),
  setPassword: (current: string, next: string) =>
    send("PUT", "/session/password", { current, new: next }),
};

export const accountApi = {
  list: () => get<Account[]>("/accounts"),
  add: (name: string, password: string, role: Role) =>
    send("POST", "/accounts", { name, password, role }),
  change: ({ id }: Account, change: { role: Role } | { password: string }) =>
    send("PATCH", `/accounts/${id}`, change),
  remove: ({ id }: Account) => send("DELETE", `/accounts/${id}`),
};

export const tokenApi = {
  list: () => get<Token[]>("/tokens"),
  create: (label: string) => ask<Token>("POST", "/tokens", { label }),
  revoke: ({ id }: Token) => send("DELETE", `/tokens/${id}`),
};

export const accessApi = {
  rules: () => get<Rules>("/access"),
  collections: (name: string, signal: AbortSignal) =>
    get<Collection[]>(`/access/collections?${new URLSearchParams({ name })}`, signal),
  restrict: ({ id }: Collection, accounts: string[]) =>
    ask<Rules>("PUT", `/access/restricted/${id}`, { accounts }),
  unrestrict: ({ id }: Collection) => ask<Rules>("DELETE", `/access/restricted/${id}`),
  release: ({ id }: Collection) => ask<Rules>("POST", `/access/restricted/${id}/release`),
  publish: ({ id }: Collection) => ask<Rules>("PUT", `/access/published/${id}`),
  unpublish: ({ id }: Collection) => ask<Rules>("DELETE", `/access/published/${id}`),
  setFields: (fields: string[]) => ask<Rules>("PUT", "/access/fields", { fields }),
  setWatermark: (text: string) => ask<Rules>("PUT", "/access/watermark", { text }),
};
