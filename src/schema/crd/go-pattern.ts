import { type Place, refuse } from "./place.ts";

/** Go's `\s` and `.` know less of Unicode than JavaScript's, so these spell JavaScript's out. */
const SPACE = "\\s\\v\\p{Z}\\x{FEFF}";
const ANY_BUT_LINE_END = "[^\\n\\r\\p{Zl}\\p{Zp}]";
const MAX_REPEAT = 1000;

const ESCAPE = String.raw`\\(?:[pPu]\{[^}]*\}|u[\da-fA-F]{4}|x[\da-fA-F]{2}|\d+|[^])`;
const TOKEN = new RegExp(
  String.raw`\[(?:\\[^]|[^\]\\])*\]|${ESCAPE}|\(\?(?:<?[=!]|<[^>]*>|[^:]*:)|\{\d+,?\d*\}|[^]`,
  "gu",
);
const IN_CLASS = new RegExp(String.raw`${ESCAPE}|\[`, "gu");

/** The same regular expression for Go's engine, which the API server uses. */
export function goPattern(regex: RegExp, place: Place): string {
  const lacks = (what: string, advice = "Write it another way, or state the condition with withRules()"): never =>
    refuse(place, `${regex} uses ${what}, which the API server's regular expressions (Go) lack. ${advice}`);
  const flags = regex.flags.replace("u", "");
  if (flags) lacks(`the flag "${flags}"`, "Drop the flag and spell out what it does, such as [a-zA-Z] for i");

  const escaped = (token: string, inClass: boolean): string => {
    const [letter = "", rest] = [token[1], token.slice(2)];
    if (letter === "s") return inClass ? SPACE : `[${SPACE}]`;
    if (letter === "S" && !inClass) return `[^${SPACE}]`;
    if (token === "\\0") return "\\x00";
    if (/[\dk]/.test(letter)) lacks("a back-reference");
    if (letter === "u" && rest && !/^d[89a-f]..$/i.test(rest) && (regex.unicode || !rest.startsWith("{"))) {
      return `\\x{${rest.replace(/[{}]/g, "")}}`;
    }
    if (/p/i.test(letter) && regex.unicode && /^\{[A-Z][a-z]?\}$/.test(rest)) return token;
    if (/[dDwWStnrfv]/.test(letter) || (letter === "x" && rest) || (/b/i.test(letter) && !inClass)) return token;
    if (/[a-z]/i.test(letter)) lacks(token);
    return /[!-~]/.test(letter) ? token : token.slice(1);
  };

  // Go also limits the product of nested counts. Each open group holds the largest product within it.
  const groups = [1];
  let last = 1;
  return regex.source.replace(TOKEN, (token) => {
    const count = /^\{(\d+),?(\d*)\}$/.exec(token);
    if (token.startsWith("(")) groups.push(1);
    last = count ? last * Math.max(1, Number(count[2] || count[1])) : token === ")" ? (groups.pop() ?? 1) : 1;
    groups.push(Math.max(groups.pop() ?? 1, last));
    if (last > MAX_REPEAT) lacks(`more than ${MAX_REPEAT} repeats`, "Use + or *, and bound the length with .max()");

    if (/^\(\?<?[=!]/.test(token)) lacks("lookaround");
    if (token.startsWith("(?<")) return "(";
    if (token.startsWith("(?") && token !== "(?:") lacks("inline flags");
    if (token === "[]" || token === "[^]") lacks(token, "Write [\\s\\S] for any character");
    if (token.startsWith("[")) {
      return `[${token.slice(1).replace(IN_CLASS, (inner) => (inner === "[" ? "\\[" : escaped(inner, true)))}`;
    }
    if (token.startsWith("\\")) return escaped(token, false);
    return token === "." ? ANY_BUT_LINE_END : token;
  });
}
