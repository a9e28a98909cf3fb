//! The port, with a thread for each connection.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use parking_lot::Mutex;

use super::protocol::{Conversation, Question, Reply};
use super::sessions::Sessions;
use crate::host::Folder;
use crate::limits;

/// How often a waiting thread looks for a new connection or for the end.
const POLL: Duration = Duration::from_millis(20);
/// A client that neither sends nor reads for this long loses its place. The map editor asks every second.
const SILENCE: Duration = Duration::from_secs(300);

/// A question whose connection waits for the reply, so that there is at most one for each connection.
pub struct Request {
    pub question: Question,
    reply: Sender<Reply>,
}

impl Request {
    /// Sends the reply, unless the link has been closed.
    pub fn answer(self, reply: Reply) {
        _ = self.reply.send(reply);
    }
}

/// An open port on the loopback address. Dropping it ends every connection, session and thread.
pub struct Server {
    shared: Arc<Shared>,
    requests: Receiver<Request>,
    thread: Option<JoinHandle<()>>,
}

struct Shared {
    project: Folder,
    sessions: Arc<Mutex<Sessions>>,
    requests: Sender<Request>,
    is_closed: AtomicBool,
}

impl Server {
    /// Listens for edits to the project in the folder `root`.
    pub fn open(port: u16, root: PathBuf, sessions: Arc<Mutex<Sessions>>) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        let (sender, requests) = mpsc::channel();
        let shared =
            Arc::new(Shared { project: Folder::new(root), sessions, requests: sender, is_closed: false.into() });
        let for_thread = shared.clone();
        let thread = thread::Builder::new().name("tdm link".into()).spawn(move || for_thread.listen(&listener))?;
        Ok(Self { shared, requests, thread: Some(thread) })
    }

    /// The requests that have come since the last call.
    pub fn requests(&self) -> impl Iterator<Item = Request> {
        self.requests.try_iter()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.shared.is_closed.store(true, Ordering::Relaxed);
        _ = self.thread.take().map(JoinHandle::join);
    }
}

impl Shared {
    fn is_open(&self) -> bool {
        !self.is_closed.load(Ordering::Relaxed)
    }

    fn listen(&self, listener: &TcpListener) {
        thread::scope(|scope| {
            let mut connections: Vec<(Arc<TcpStream>, thread::ScopedJoinHandle<()>)> = Vec::new();
            for id in (0..).take_while(|_| self.is_open()) {
                let accepted = listener.accept();
                connections.retain(|(_, thread)| !thread.is_finished());
                match accepted {
                    Ok((stream, _)) if connections.len() < limits::LINK_CONNECTIONS => {
                        let stream = Arc::new(stream);
                        let own = stream.clone();
                        let thread = thread::Builder::new().spawn_scoped(scope, move || _ = self.serve(&own, id));
                        connections.extend(thread.map(|thread| (stream, thread)));
                    }
                    Ok(_) => {}
                    Err(_) => thread::sleep(POLL),
                }
            }
            connections.iter().for_each(|(stream, _)| _ = stream.shutdown(Shutdown::Both));
        });
    }

    fn serve(&self, mut stream: &TcpStream, id: u64) -> io::Result<()> {
        stream.set_nonblocking(false)?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(SILENCE))?;
        stream.set_write_timeout(Some(SILENCE))?;
        let ask = |question| self.ask(question);
        let conversation = Conversation { id, project: &self.project, sessions: &self.sessions, ask: &ask };
        let mut reader = BufReader::new(stream);
        while let Some(line) = read_line(&mut reader)? {
            stream.write_all(format!("{}\n", conversation.answer(&line)).as_bytes())?;
        }
        Ok(())
    }

    fn ask(&self, question: Question) -> Reply {
        let (reply, answered) = mpsc::channel();
        _ = self.requests.send(Request { question, reply });
        loop {
            match answered.recv_timeout(POLL) {
                Ok(reply) => return reply,
                Err(RecvTimeoutError::Timeout) if self.is_open() => {}
                Err(_) => return Err("the live link was closed".into()),
            }
        }
    }
}

/// None when the connection is to end. A line must start with `{`, which keeps out the requests of web pages.
fn read_line(reader: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    loop {
        match reader.fill_buf()?.first() {
            Some(b'\r' | b'\n') => reader.consume(1),
            Some(b'{') => break,
            _ => return Ok(None),
        }
    }
    let mut line = Vec::new();
    reader.take(limits::LINK_LINE_BYTES).read_until(b'\n', &mut line)?;
    Ok(line.ends_with(b"\n").then_some(line))
}
