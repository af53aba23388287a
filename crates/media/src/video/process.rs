//! Child processes and scratch folders, none of which outlives askance.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

use tempfile::TempDir;

use super::error::Cause;

/// Of a child's log, in bytes. Its first complaints name the cause; later ones follow from it.
const LOG_KEPT: u64 = 64 << 10;

/// Fields drop in order, so children end before their folders go.
struct Owned {
    started: u64,
    children: BTreeMap<u64, Running>,
    /// Each with its lock.
    folders: Vec<(TempDir, Option<std::fs::File>)>,
}

/// `None` after [`close_all`].
static OWNED: Mutex<Option<Owned>> =
    Mutex::new(Some(Owned { started: 0, children: BTreeMap::new(), folders: Vec::new() }));

fn owned() -> MutexGuard<'static, Option<Owned>> {
    OWNED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends every child and removes every partial output. For a process about to exit: no more can be
/// started.
pub fn close_all() {
    *owned() = None;
}

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// A child, which ends when this is dropped. If askance is killed, its pipes break and end it.
pub struct Process {
    child: EndsChild,
    log: JoinHandle<String>,
}

struct EndsChild(u64);

impl Drop for EndsChild {
    fn drop(&mut self) {
        if let Some(owned) = owned().as_mut() {
            owned.children.remove(&self.0);
        }
    }
}

pub struct Exit {
    pub status: ExitStatus,
    pub log: String,
}

impl Process {
    pub fn start(command: &mut Command) -> Result<(Self, ChildStdin, ChildStdout), Cause> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        // Out of reach of the terminal's Ctrl-C, which ffmpeg would take as the end of the video.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        #[cfg(windows)]
        {
            const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
            std::os::windows::process::CommandExt::creation_flags(
                command,
                CREATE_NEW_PROCESS_GROUP,
            );
        }
        // Held throughout, so that `close_all` misses nothing.
        let mut owned = owned();
        let owned = owned.as_mut().ok_or(Cause::Interrupted)?;
        let mut child = command.spawn().map_err(|error| Cause::DidNotStart(error.to_string()))?;
        let (Some(input), Some(output), Some(errors)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all three are piped")
        };
        owned.started += 1;
        let key = owned.started;
        owned.children.insert(key, Running(child));
        let log = std::thread::spawn(move || read_log(errors));
        Ok((Self { child: EndsChild(key), log }, input, output))
    }

    /// Runs a command that takes no input, and gives what it printed.
    pub fn run(command: &mut Command) -> Result<(Exit, Vec<u8>), Cause> {
        let (process, _, mut output) = Self::start(command)?;
        let mut printed = Vec::new();
        output.read_to_end(&mut printed).map_err(|error| Cause::DidNotStart(error.to_string()))?;
        Ok((process.wait()?, printed))
    }

    pub fn wait_unless(self, cancelled: &AtomicBool) -> Result<Exit, Cause> {
        while !self.log.is_finished() {
            if cancelled.load(Relaxed) {
                return Err(Cause::Interrupted);
            }
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
        self.wait()
    }

    pub fn wait(self) -> Result<Exit, Cause> {
        // The log ends when the child does, so the lock is held only for a moment.
        let log = self.log.join().unwrap_or_default();
        let mut owned = owned();
        let child = owned.as_mut().and_then(|owned| owned.children.get_mut(&self.child.0));
        let status = child.ok_or(Cause::Interrupted)?.0.wait();
        Ok(Exit { status: status.map_err(|error| Cause::DidNotStart(error.to_string()))?, log })
    }
}

fn read_log(mut errors: ChildStderr) -> String {
    let mut log = Vec::new();
    let _ = errors.by_ref().take(LOG_KEPT).read_to_end(&mut log);
    let _ = io::copy(&mut errors, &mut io::sink());
    String::from_utf8_lossy(&log).into_owned()
}

/// A hidden folder for an output in the making, which goes when this is dropped.
pub struct Scratch(PathBuf);

impl Scratch {
    /// Makes `parent` too, if it is missing.
    pub fn create(parent: &Path) -> Result<Self, Cause> {
        let mut owned = owned();
        let owned = owned.as_mut().ok_or(Cause::Interrupted)?;
        let folder = crate::draft::create(parent, |builder| builder.tempdir_in(parent))
            .map_err(Cause::unwritable)?;
        let path = folder.0.path().to_owned();
        owned.folders.push(folder);
        Ok(Self(path))
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    /// Moves a finished file into place.
    pub fn persist(&self, name: &str, target: &Path) -> Result<(), Cause> {
        let file = self.file(name);
        let synced = std::fs::File::options().write(true).open(&file).and_then(|f| f.sync_data());
        let owned = owned();
        owned.as_ref().ok_or(Cause::Interrupted)?;
        synced.and_then(|()| std::fs::rename(file, target)).map_err(Cause::unwritable)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if let Some(owned) = owned().as_mut() {
            owned.folders.retain(|folder| folder.0.path() != self.0);
        }
    }
}
