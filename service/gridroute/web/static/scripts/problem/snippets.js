// A request as code to run elsewhere. An API key is read from the environment, never written in.

const LONGEST_ARGUMENT = 100_000; // Linux refuses a single argument past 128 KiB

const shellQuoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

export function asCurl(url, request, needsKey) {
  const body = JSON.stringify(request);
  const key = needsKey ? ' -H "Authorization: Bearer $API_KEY"' : "";
  const command = `curl -sS ${shellQuoted(url)} -H 'Content-Type: application/json'${key}`;
  if (body.length <= LONGEST_ARGUMENT) return `${command} -d ${shellQuoted(body)}`;
  return `${command} --data-binary @- <<'JSON'\n${body}\nJSON\n`;
}

/** JSON is Python too, but for three words. A string is matched whole, so that those inside it are left alone. */
function pythonValue(value) {
  const words = { true: "True", false: "False", null: "None" };
  return JSON.stringify(value).replace(/"(?:[^"\\]|\\.)*"|true|false|null/g, (found) => words[found] ?? found);
}

function pythonField([name, value]) {
  if (name !== "board" && name !== "heights") return `    "${name}": ${pythonValue(value)},`;
  return [`    "${name}": [`, ...value.map((row) => `        ${pythonValue(row)},`), "    ],"].join("\n");
}

export function asPython(url, request, needsKey) {
  const key = needsKey ? ', "Authorization": "Bearer " + os.environ["API_KEY"]' : "";
  return `import json
${needsKey ? "import os\n" : ""}from urllib.request import Request, urlopen

body = {
${Object.entries(request).map(pythonField).join("\n")}
}
headers = {"Content-Type": "application/json"${key}}
with urlopen(Request(${JSON.stringify(url)}, json.dumps(body).encode(), headers)) as response:
    reply = json.load(response)
print(reply["status"], reply["cost"])
`;
}
