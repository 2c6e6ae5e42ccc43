//! Reads JSON-RPC messages. lsp-server's own reader stops at the first malformed one.

use std::io::{self, BufRead, Read};
use std::sync::mpsc::{self, Receiver};

use lsp_server::{ErrorCode, Message};
use serde::Deserialize;
use serde_json::{Value, json};

/// A message that cannot be handled, and the `id` that it carries, or null.
pub struct MalformedMessage {
    id: Value,
    code: ErrorCode,
    description: String,
}

impl MalformedMessage {
    /// Written directly, because lsp-server's `Response` cannot have a null `id`.
    pub fn write_response(&self, out: &mut impl io::Write) -> io::Result<()> {
        let error = json!({ "code": self.code as i32, "message": self.description });
        let body = json!({ "jsonrpc": "2.0", "id": self.id, "error": error }).to_string();
        write!(out, "Content-Length: {}\r\n\r\n{body}", body.len())?;
        out.flush()
    }
}

/// The channel closes at the end of standard input.
pub fn spawn_reader() -> io::Result<Receiver<Result<Message, MalformedMessage>>> {
    let (sender, receiver) = mpsc::channel();
    std::thread::Builder::new().spawn(move || {
        let mut input = io::stdin().lock();
        while let Ok(Some(body)) = read_body(&mut input)
            && sender.send(parse_message(&body)).is_ok()
        {}
    })?;
    Ok(receiver)
}

/// `None` at the end of the input. The body is empty if the header has no valid length.
fn read_body(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut length = 0;
    loop {
        let mut line = Vec::new();
        if input.read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        let line = String::from_utf8_lossy(line.trim_ascii()).to_ascii_lowercase();
        if line.is_empty() {
            break;
        }
        // After a wrong length, the rest of that body precedes the next header on the same line.
        if let Some((_, value)) = line.rsplit_once("content-length:") {
            length = value.trim().parse().unwrap_or(0);
        }
    }
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body)?;
    Ok(Some(body))
}

fn parse_message(body: &[u8]) -> Result<Message, MalformedMessage> {
    let value: Value = serde_json::from_slice(body).map_err(|error| MalformedMessage {
        id: Value::Null,
        code: ErrorCode::ParseError,
        description: format!("the message is not valid JSON: {error}"),
    })?;
    let id = &value["id"];
    match Message::deserialize(&value) {
        // A request with an invalid `id` deserializes as a notification.
        Ok(message)
            if value.is_object() && (id.is_null() || !matches!(message, Message::Notification(_))) =>
        {
            Ok(message)
        }
        _ => Err(MalformedMessage {
            id: if id.is_number() || id.is_string() { id.clone() } else { Value::Null },
            code: ErrorCode::InvalidRequest,
            description: "the message is not a JSON-RPC request, response or notification".into(),
        }),
    }
}
