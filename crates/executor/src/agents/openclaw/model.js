// Prints, as JSON, OpenClaw's settings and the model that an agent would call, with its key.
// Arguments: a file of OpenClaw's package, the agent, and the model that the command line asks for, if any.
const { createRequire } = require("node:module");
const { pathToFileURL } = require("node:url");
const [file, agentId, modelRef] = process.argv.slice(1);
const sdk = (name) => import(pathToFileURL(createRequire(file).resolve(`openclaw/plugin-sdk/${name}`)));

async function find() {
  const cfg = (await sdk("runtime-config-snapshot")).getRuntimeConfig();
  const { prepareSimpleCompletionModelForAgent } = await sdk("simple-completion-runtime");
  const found = await prepareSimpleCompletionModelForAgent({ cfg, agentId, modelRef: modelRef || undefined });
  const { agents, tools, skills, mcp, models } = cfg;
  return { model: found.model, auth: found.auth, error: found.error, config: { agents, tools, skills, mcp, models } };
}

find()
  .catch((error) => ({ error: String(error) }))
  .then((found) => process.stdout.write(`${JSON.stringify(found)}\n`, () => process.exit(0)));
