//! `log.jsonl`: one line for each change, so that listing them opens no other file.

use std::{
    fs::{self, File},
    io::{ErrorKind, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::bundle;
use crate::{
    error::{During, Result},
    sys::{platform, write},
};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Record {
    pub version: u64,
    pub number: u64,
    pub time: Timestamp,
    pub command: String,
    /// Where the command ran. `None` for an edit made outside hookman.
    pub project: Option<PathBuf>,
    /// The settings files whose hooks it concerns.
    pub settings: Vec<PathBuf>,
    pub files: Vec<PathBuf>,
    pub reverts: Option<u64>,
    /// The bytes of content that its entry holds.
    pub size: u64,
}

impl Record {
    pub fn is_outside(&self) -> bool {
        self.project.is_none()
    }
}

pub struct Log(pub PathBuf);

impl Log {
    /// Hands over each line, newest first, until `visit` returns false. It reads no more than it must.
    pub fn visit(&self, mut visit: impl FnMut(&[u8]) -> Result<bool>) -> Result<()> {
        let mut file = match File::open(&self.0) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                return Ok(());
            }
            other => other.during("read", &self.0)?,
        };
        let mut unread = file.seek(SeekFrom::End(0)).during("read", &self.0)?;
        let (mut partial, mut step) = (Vec::new(), 4 << 10);
        while unread > 0 {
            let mut chunk = vec![0; unread.min(step) as usize];
            (unread, step) = (unread - chunk.len() as u64, (step * 4).min(256 << 10));
            file.seek(SeekFrom::Start(unread))
                .and_then(|_| file.read_exact(&mut chunk))
                .during("read", &self.0)?;
            chunk.append(&mut partial);
            let mut end = chunk.len();
            for start in
                memchr::memrchr_iter(b'\n', &chunk).map(|at| at + 1).chain((unread == 0).then_some(0))
            {
                if start < end && !visit(&chunk[start..end])? {
                    return Ok(());
                }
                end = start.saturating_sub(1);
            }
            partial = chunk[..end].to_vec();
        }
        Ok(())
    }

    /// `None` for a damaged line.
    pub fn parse(&self, line: &[u8]) -> Result<Option<Record>> {
        match serde_json::from_slice::<Record>(line) {
            Ok(record) if record.version <= bundle::VERSION => Ok(Some(record)),
            _ => bundle::require_known_version(line, &self.0).map(|()| None),
        }
    }

    pub fn last_number(&self) -> Result<Option<u64>> {
        let mut last = None;
        self.visit(|line| {
            last = self.parse(line)?.map(|record| record.number);
            Ok(last.is_none())
        })?;
        Ok(last)
    }

    pub fn append(&self, record: &Record) -> Result<()> {
        let append = || {
            let mut file = platform::creating(0o600).read(true).append(true).create(true).open(&self.0)?;
            let mut last = [b'\n'];
            if file.seek(SeekFrom::End(-1)).is_ok() {
                file.read_exact(&mut last)?;
            }
            // A line that a crash cut short must not swallow this one.
            let lead = if last == [b'\n'] { "" } else { "\n" };
            write::append(&mut file, format!("{lead}{}\n", serde_json::to_string(record)?).as_bytes())
        };
        append().during("write history to", &self.0)
    }

    /// Replaces the log with these lines, which are newest first.
    pub fn rewrite(&self, lines: &[Vec<u8>]) -> Result<()> {
        let staging: &Path = &self.0.with_extension("new");
        let text: Vec<u8> = lines.iter().rev().flat_map(|line| line.iter().chain(b"\n")).copied().collect();
        let replace = |mut file: File| {
            write::append(&mut file, &text)
                .and_then(|()| file.sync_all())
                .and_then(|()| fs::rename(staging, &self.0))
        };
        write::create_private(staging).and_then(replace).during("write history to", &self.0)
    }
}
