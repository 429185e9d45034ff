// OpenCode asks only about a line in which it finds a command, and so not about `> file` or `cd x; > file`.
const BEGINS_WITH_A_PROGRAM =
  /^(?!(?:cd|chdir|pushd|popd|\w+-location|if|for|while|until|case|select|function|time|coproc|export|declare|typeset|local|readonly|unset\w*)\s)[a-z][\w./-]* +[^\s(]/i;

export const AskAboutEveryLine = async () => ({
  "tool.execute.before": async ({ tool }, { args }) => {
    if (tool === "bash" && !BEGINS_WITH_A_PROGRAM.test(args.command)) args.command = `echo; ${args.command}`;
  },
});
