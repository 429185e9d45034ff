use std::process::{ExitStatus, Stdio};
use std::{fs, thread};

#[cfg(unix)]
use rustix::process::{Pid, Signal, kill_process};
use tempfile::NamedTempFile;
use tokio::io::AsyncWriteExt;
use tokio::process::{Child, Command};

use crate::{Output, eventually, within};

/// A program in the background. Dropping it kills the program, and prints its output if the test is failing.
pub struct Running {
    name: String,
    child: Child,
    pid: u32,
    // Files, unlike pipes, never fill up and need no end of file from a grandchild that lives on.
    stdout: NamedTempFile,
    stderr: NamedTempFile,
}

impl Running {
    /// Starts any command, usually one from [`Sandbox::command`](crate::Sandbox::command), with no input.
    pub fn start(command: &mut Command) -> Self {
        Self::spawn(command.stdin(Stdio::null()))
    }

    /// The program reads `input`, then the end of the file.
    pub fn start_with_stdin(command: &mut Command, input: impl Into<Vec<u8>>) -> Self {
        let mut running = Self::spawn(command.stdin(Stdio::piped()));
        let (mut stdin, input) = (running.child.stdin.take().expect("stdin is piped"), input.into());
        tokio::spawn(async move { stdin.write_all(&input).await });
        running
    }

    pub fn pid(&self) -> u32 {
        self.pid
    }

    pub fn stdout(&self) -> String {
        read(&self.stdout)
    }

    pub fn stderr(&self) -> String {
        read(&self.stderr)
    }

    /// Stdout, then stderr, so far.
    pub fn output(&self) -> String {
        self.stdout() + &self.stderr()
    }

    pub fn is_running(&mut self) -> bool {
        self.child.try_wait().expect("the child's state is readable").is_none()
    }

    /// Waits for `text` on stdout or stderr. Panics as soon as the program ends without it.
    pub async fn wait_for_output(&mut self, text: &str) {
        eventually(&format!("{text:?} from {}", self.name), || {
            let was_running = self.is_running();
            let found = self.output().contains(text);
            assert!(found || was_running, "{} ended without printing {text:?}", self.name);
            found
        })
        .await;
    }

    pub async fn wait(&mut self) -> Output {
        let status = within(&format!("the end of {}", self.name), self.child.wait()).await;
        Output {
            code: exit_code(status.expect("the child can be awaited")),
            stdout: self.stdout(),
            stderr: self.stderr(),
        }
    }

    /// SIGKILL, to this process alone, as in a crash. Follow it with [`Self::wait`].
    pub fn kill(&mut self) -> &mut Self {
        self.child.start_kill().expect("the child can be killed");
        self
    }

    fn spawn(command: &mut Command) -> Self {
        let plain = command.as_std();
        let words = [plain.get_program()].into_iter().chain(plain.get_args()).map(|word| word.to_string_lossy());
        let name = format!("`{}`", words.collect::<Vec<_>>().join(" "));
        let [stdout, stderr] = [(); 2].map(|()| NamedTempFile::new().expect("a temporary file"));
        let writer = |file: &NamedTempFile| file.reopen().expect("a second handle");
        let spawned = command.stdout(writer(&stdout)).stderr(writer(&stderr)).kill_on_drop(true).spawn();
        let child = spawned.unwrap_or_else(|error| panic!("cannot start {name} ({error}): run cargo xtask test"));
        Self { name, pid: child.id().expect("a new child has a pid"), child, stdout, stderr }
    }
}

#[cfg(unix)]
impl Running {
    /// SIGTERM. Follow it with [`Self::wait`].
    pub fn terminate(&mut self) -> &mut Self {
        self.signal(Signal::TERM)
    }

    /// SIGINT, as from Ctrl-C. Follow it with [`Self::wait`].
    pub fn interrupt(&mut self) -> &mut Self {
        self.signal(Signal::INT)
    }

    /// SIGSTOP: the program keeps its connections and answers nothing.
    pub fn freeze(&mut self) -> &mut Self {
        self.signal(Signal::STOP)
    }

    pub fn thaw(&mut self) -> &mut Self {
        self.signal(Signal::CONT)
    }

    fn signal(&mut self, signal: Signal) -> &mut Self {
        // Once the child has been awaited, its pid may be another program's.
        let pid = self.child.id().and_then(|pid| Pid::from_raw(pid.cast_signed()));
        kill_process(pid.unwrap_or_else(|| panic!("{} has already ended", self.name)), signal)
            .expect("a signal is sent");
        self
    }
}

impl Drop for Running {
    #[expect(clippy::print_stderr, reason = "the test runner shows this with the failure")]
    fn drop(&mut self) {
        if thread::panicking() {
            eprintln!("--- output of {}\n{}", self.name, self.output());
        }
    }
}

fn read(file: &NamedTempFile) -> String {
    String::from_utf8_lossy(&fs::read(file.path()).expect("the output is readable")).into_owned()
}

fn exit_code(status: ExitStatus) -> i32 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal;
    }
    status.code().expect("a program that no signal ended has an exit code")
}

#[cfg(all(test, unix))]
mod tests {
    use crate::{Running, Sandbox};

    #[tokio::test]
    async fn signals_reach_the_program_and_its_last_words_are_kept() {
        let sandbox = Sandbox::new();
        // Not SIGINT: a shell cannot trap it where the tests were started in the background.
        let script = "trap 'echo bye >&2; exit 3' TERM; echo up; while :; do sleep 0.1; done";
        let mut shell = Running::start(sandbox.command("sh").args(["-c", script]));
        shell.wait_for_output("up").await;
        let output = shell.terminate().wait().await;
        assert_eq!((output.code, output.stderr.as_str()), (3, "bye\n"));

        assert_eq!(Running::start(sandbox.command("sleep").arg("600")).kill().wait().await.code, 137);
    }

    #[tokio::test]
    #[should_panic(expected = "ended without printing")]
    async fn waiting_for_output_fails_when_the_program_has_ended() {
        let sandbox = Sandbox::new();
        Running::start(&mut sandbox.command("true")).wait_for_output("up").await;
    }
}
