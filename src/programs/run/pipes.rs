//! The pipes of a run that uses no files, and the socket to its supervisor.
//!
//! The supervisor's own standard input and output are the two pipes, which the program inherits.
//! That leaves only its standard error for messages, so that is a socket. Named pipes would be
//! simpler, but a program that opens `/dev/stdin` would hang if its input were already written.

use std::fs::File;
use std::io;

/// The two ends of a pipe or a socket.
pub(super) struct Ends {
    pub ours: File,
    pub theirs: File,
}

pub(super) struct Pipes {
    pub input: Ends,
    pub output: Ends,
    pub messages: Ends,
}

/// Whether programs can run through pipes. On Windows the processes that a program leaves behind
/// are not stopped, and would hold its output open for ever.
pub(crate) const ARE_SUPPORTED: bool = cfg!(unix);

impl Pipes {
    #[cfg(unix)]
    pub fn new() -> io::Result<Self> {
        use std::os::fd::OwnedFd;
        use std::os::unix::net::UnixStream;

        /// A smaller pipe makes each side wait more often. In a larger one, the bytes leave the CPU
        /// cache before they are read.
        const CAPACITY: usize = 512 << 10;

        fn ends(ours: impl Into<OwnedFd>, theirs: impl Into<OwnedFd>) -> Ends {
            Ends { ours: File::from(ours.into()), theirs: File::from(theirs.into()) }
        }

        let (input_reader, input_writer) = io::pipe()?;
        let (output_reader, output_writer) = io::pipe()?;
        let (our_socket, their_socket) = UnixStream::pair()?;
        let pipes = Self {
            input: ends(input_writer, input_reader),
            output: ends(output_reader, output_writer),
            messages: ends(our_socket, their_socket),
        };
        crate::os::widen_pipe(&pipes.input.ours, CAPACITY);
        crate::os::widen_pipe(&pipes.output.ours, CAPACITY);
        Ok(pipes)
    }

    #[cfg(not(unix))]
    pub fn new() -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
