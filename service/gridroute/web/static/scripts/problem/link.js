// A request inside a link. It goes after the #, which browsers keep from the server and its logs.

const PREFIX = "#request=";
const LONGEST_LINK = 8000;

/** Null if the link would be too long to pass around. */
export function linkTo(request) {
  const bytes = new TextEncoder().encode(JSON.stringify(request));
  if (bytes.length > LONGEST_LINK) return null;
  const packed = btoa(String.fromCharCode(...bytes)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  const link = new URL(PREFIX + packed, location.href).href;
  return link.length > LONGEST_LINK ? null : link;
}

/** Null if the link holds none. */
export function requestInLink(hash) {
  if (!hash.startsWith(PREFIX)) return null;
  try {
    const text = atob(hash.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/"));
    return JSON.parse(new TextDecoder().decode(Uint8Array.from(text, (byte) => byte.charCodeAt(0))));
  } catch {
    throw new Error("It is damaged or cut short.");
  }
}
