/** A libpq connection string. */
export function renderConninfo(keywords: Readonly<Record<string, string | number>>): string {
  return Object.entries(keywords)
    .map(([keyword, value]) => `${keyword}='${String(value).replace(/['\\]/g, "\\$&")}'`)
    .join(" ");
}

/** A libpq password file with one password, for any server. */
export function renderPassfile(user: string, password: string): string {
  const field = (text: string): string => text.replace(/[:\\]/g, "\\$&");
  return `*:*:*:${field(user)}:${field(password)}\n`;
}

interface Login {
  readonly username: string;
  readonly password: string;
  readonly host: string;
  readonly port: string;
  readonly dbname: string;
}

/** A URI that needs no file on the client's side: it asks for TLS, but cannot name a CA to check it against. */
export function renderUri({ username, password, host, port, dbname }: Login): string {
  const part = (text: string): string =>
    encodeURIComponent(text).replace(/[!'()*]/g, (character) => `%${character.charCodeAt(0).toString(16)}`);
  return `postgresql://${part(username)}:${part(password)}@${host}:${port}/${part(dbname)}?sslmode=require`;
}
