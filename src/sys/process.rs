//! Runs a process as the client runs a hook.

use std::{
    io::{self, Read, Write},
    process::{Command, ExitStatus},
    sync::mpsc::{self, RecvTimeoutError, SyncSender},
    thread,
    time::{Duration, Instant},
};

use process_wrap::std::{ChildWrapper, CommandWrap};

use super::{
    capture::{Capture, OUTPUT_LIMIT},
    interrupt, platform,
};

/// After a hook exits, the client reads what its children print until this much silence.
const SILENCE: Duration = Duration::from_millis(500);
const GRACE: Duration = Duration::from_millis(1500);
const TICK: Duration = Duration::from_millis(20);
const SWEEPS: usize = 20;
/// Every system's pipes and sockets take this much with no reader.
const BUFFERED: usize = 4096;

#[derive(Default)]
pub struct Finished {
    /// `None` after a timeout or an interruption.
    pub status: Option<ExitStatus>,
    pub stdout: Capture,
    pub stderr: Capture,
    pub overflowed: bool,
    /// A child kept the output open after the process itself had exited.
    pub lingered: bool,
}

#[derive(Clone, Copy)]
enum Stream {
    Out,
    Err,
}

fn forward(mut from: impl Read + Send + 'static, stream: Stream, to: SyncSender<(Stream, Vec<u8>)>) {
    thread::spawn(move || {
        let mut buffer = [0; 16 << 10];
        while let Ok(length @ 1..) = from.read(&mut buffer) {
            if to.send((stream, buffer[..length].to_vec())).is_err() {
                break;
            }
        }
    });
}

/// Asks the process and all below it to end, and kills those that do not.
fn end(child: &mut dyn ChildWrapper) {
    let mut family = platform::descendants(child.id());
    family.push(child.id());
    platform::ask_to_end(&family);
    let start = Instant::now();
    while start.elapsed() < GRACE && matches!(child.try_wait(), Ok(None)) {
        thread::sleep(TICK / 4);
    }
    family.pop();
    platform::kill(&family);
    // The group may be empty by now.
    let _ = child.start_kill();
    let _ = child.inner_mut().try_wait();
}

/// Kills whatever hooks have left running, daemons that escaped their parents included.
pub fn sweep() {
    // Later rounds catch what was forked meanwhile. A process of another user never goes, hence the limit.
    for _ in 0..SWEEPS {
        let left = platform::descendants(std::process::id());
        if left.is_empty() {
            break;
        }
        platform::kill(&left);
        thread::sleep(TICK / 4);
        platform::reap(&left);
    }
}

pub fn run(mut command: Command, input: Vec<u8>, timeout: Duration) -> io::Result<Finished> {
    let (mut stdin, their_stdin) = platform::stdin_channel()?;
    let (stdout, their_stdout) = platform::output_channel()?;
    let (stderr, their_stderr) = platform::output_channel()?;
    command.stdin(their_stdin).stdout(their_stdout).stderr(their_stderr);
    let mut command = CommandWrap::from(command);
    platform::isolate(&mut command);
    let mut child = command.spawn()?;
    // It holds the child's ends of the channels, which would keep them open.
    drop(command);

    // A hook need not read its input.
    let fits = input.len() <= BUFFERED;
    let mut feed = move || drop(stdin.write_all(&input));
    if fits {
        feed();
        drop(feed);
    } else {
        thread::spawn(feed);
    }
    let (sender, chunks) = mpsc::sync_channel(8);
    forward(stdout, Stream::Out, sender.clone());
    forward(stderr, Stream::Err, sender);

    let mut finished = Finished::default();
    let (start, mut last_heard, mut pause) = (Instant::now(), Instant::now(), Duration::from_micros(50));
    while start.elapsed() < timeout && !interrupt::happened() {
        let received = chunks.recv_timeout(TICK);
        if finished.status.is_none() {
            finished.status = child.inner_mut().try_wait()?;
            last_heard = Instant::now();
        }
        match received {
            Ok((stream, chunk)) => {
                finished.keep(stream, &chunk);
                last_heard = Instant::now();
            }
            Err(RecvTimeoutError::Disconnected) if finished.status.is_some() => return Ok(finished),
            Err(RecvTimeoutError::Disconnected) => {
                thread::sleep(pause);
                pause = (pause * 2).min(TICK);
            }
            Err(RecvTimeoutError::Timeout) if last_heard.elapsed() > SILENCE => {
                return Ok(Finished { lingered: true, ..finished });
            }
            Err(RecvTimeoutError::Timeout) => {}
        }
    }
    end(child.as_mut());
    // The client discards it too.
    Ok(Finished { status: None, stdout: Capture::default(), ..finished })
}

impl Finished {
    fn keep(&mut self, stream: Stream, chunk: &[u8]) {
        let room = OUTPUT_LIMIT - self.stdout.length - self.stderr.length;
        let kept = match stream {
            Stream::Out => &mut self.stdout,
            Stream::Err => &mut self.stderr,
        };
        self.overflowed |= kept.write_all(&chunk[..chunk.len().min(room)]).is_err() || chunk.len() > room;
    }
}
