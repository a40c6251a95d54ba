// A request inside a link. It goes after the #, which browsers keep from the server and its logs.

const PLAIN = "#request="; // JSON in base64url, which is easy to make by other means
const PACKED = "#packed="; // the same, but deflated, and each edit's cell is given as a step from the one before
export const TOO_LONG = "#too-long";
const LONGEST_LINK = 8000;
const MAX_PACKED_BYTES = 2_000_000; // before deflating

/** A stroke is then the same few steps again and again, which deflate to almost nothing. */
function withEditsShifted(request, isPacking) {
  if (!request.edits) return request;
  let last = [0, 0];
  const edits = request.edits.map(({ cell, to }) => {
    const shifted = cell.map((at, axis) => (isPacking ? at - last[axis] : at + last[axis]));
    last = isPacking ? cell : shifted;
    return { cell: shifted, to };
  });
  return { ...request, edits };
}

async function piped(bytes, through) {
  return new Uint8Array(await new Response(new Response(bytes).body.pipeThrough(through)).arrayBuffer());
}

/** The end of a link, from its #. Null if the link would be too long to pass around. */
export async function hashFor(request) {
  const bytes = new TextEncoder().encode(JSON.stringify(withEditsShifted(request, true)));
  if (bytes.length > MAX_PACKED_BYTES) return null;
  const packed = await piped(bytes, new CompressionStream("deflate"));
  if (packed.length > LONGEST_LINK) return null;
  const text = btoa(String.fromCharCode(...packed)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return new URL(PACKED + text, location.href).href.length > LONGEST_LINK ? null : PACKED + text;
}

/** Null if the link holds none. */
export async function requestInLink(hash) {
  if (hash === TOO_LONG) throw new Error("Its board was too large for a link, and stayed in the tab where it was drawn.");
  const prefix = [PLAIN, PACKED].find((each) => hash.startsWith(each));
  if (!prefix) return null;
  if (prefix === PACKED && hash.length > LONGEST_LINK) throw new Error(`It has over ${LONGEST_LINK} characters.`);
  try {
    const text = atob(hash.slice(prefix.length).replaceAll("-", "+").replaceAll("_", "/"));
    const given = Uint8Array.from(text, (byte) => byte.charCodeAt(0));
    const bytes = prefix === PACKED ? await piped(given, new DecompressionStream("deflate")) : given;
    const request = { ...JSON.parse(new TextDecoder().decode(bytes)) };
    return prefix === PACKED ? withEditsShifted(request, false) : request;
  } catch {
    throw new Error("It is damaged or cut short.");
  }
}
