// Starts `bmc lsp`, which provides every feature.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const settings = vscode.workspace.getConfiguration("bmc");
  const server = { command: settings.get("path"), args: ["lsp", ...settings.get("arguments")] };
  const documentSelector = ["tlaplus", "tlaplus_cfg"].map((language) => ({ scheme: "file", language }));
  client = new LanguageClient("bmc", "bmc", server, { documentSelector });
  return client.start();
};

exports.deactivate = () => client?.stop();
