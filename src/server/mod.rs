//! The language server: diagnostics as the user types, quick fixes and fix-all.

mod actions;
mod convert;
mod transport;
mod workspace;

use std::collections::HashMap;
use std::io;

use gen_lsp_types::{
    CodeAction, CodeActionParams, DidChangeTextDocumentParams, DidCloseTextDocumentParams,
    DidOpenTextDocumentParams, LanguageKind, LspNotificationMethod, LspRequestMethod,
    PublishDiagnosticsParams, TextDocumentContentChangeEvent, Uri,
};
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use serde_json::{Value, from_value, json};
use workspace::{AnalysisResult, Buffer, Workspace};

use crate::linter::LintError;
use crate::workspace::config::Invocation;
use crate::workspace::panics::{PanicError, catch_panic};

#[derive(Debug, thiserror::Error)]
pub enum ServerError {
    #[error("cannot communicate with the client: {0}")]
    Io(#[from] io::Error),
    #[error("the client closed the connection without shutting down")]
    Disconnected,
}

/// Why one request or notification was not handled. The server continues.
#[derive(Debug, thiserror::Error)]
enum MessageError {
    #[error("invalid parameters: {0}")]
    InvalidParams(#[from] serde_json::Error),
    #[error("unknown method {0}")]
    UnknownMethod(String),
    #[error("the server is not initialized")]
    NotInitialized,
    #[error("the server is already initialized")]
    AlreadyInitialized,
    #[error("the server is shut down")]
    ShutDown,
    #[error("a change to a document that is not open")]
    DocumentNotOpen,
    #[error("a change without the document's whole text")]
    PartialChange,
    #[error(transparent)]
    Lint(#[from] LintError),
    #[error(transparent)]
    Panic(#[from] PanicError),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl MessageError {
    fn get_code(&self) -> ErrorCode {
        match self {
            Self::InvalidParams(_) => ErrorCode::InvalidParams,
            Self::UnknownMethod(_) => ErrorCode::MethodNotFound,
            Self::NotInitialized => ErrorCode::ServerNotInitialized,
            Self::AlreadyInitialized | Self::ShutDown => ErrorCode::InvalidRequest,
            _ => ErrorCode::RequestFailed,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Uninitialized,
    Running,
    ShutDown,
}

struct OpenDocument {
    buffer: Buffer,
    version: i32,
    /// `None` while the client's diagnostics are out of date.
    analysis: Option<AnalysisResult>,
}

struct Server {
    state: State,
    can_watch_files: bool,
    workspace: Workspace,
    documents: HashMap<Uri, OpenDocument>,
}

/// Serves one client on standard input and output. Returns whether `shutdown` preceded `exit`.
pub fn serve(invocation: Invocation) -> Result<bool, ServerError> {
    let receiver = transport::spawn_reader()?;
    let workspace = Workspace::new(invocation);
    let mut server =
        Server { state: State::Uninitialized, can_watch_files: false, workspace, documents: HashMap::new() };
    loop {
        // Changes that queued up during a slow check are applied before the next check.
        let mut message = receiver.try_recv().ok();
        if message.is_none() {
            server.publish_outdated_diagnostics()?;
            message = receiver.recv().ok();
        }
        match message {
            None if server.state == State::ShutDown => return Ok(true),
            None => return Err(ServerError::Disconnected),
            Some(Err(malformed)) => malformed.write_response(&mut io::stdout().lock())?,
            Some(Ok(Message::Request(Request { id, method, params }))) => {
                send_message(match server.handle_request(&method, params) {
                    Ok(result) => Response::new_ok(id, result),
                    Err(error) => Response::new_err(id, error.get_code() as i32, error.to_string()),
                })?;
            }
            Some(Ok(Message::Notification(Notification { method, params }))) => {
                match LspNotificationMethod::from(method.as_str()) {
                    LspNotificationMethod::Exit => return Ok(server.state == State::ShutDown),
                    _ if server.state != State::Running => {}
                    method => {
                        if let Err(error) = server.handle_notification(method, params) {
                            let params = json!({ "type": 1, "message": error.to_string() });
                            send_notification(LspNotificationMethod::WindowLogMessage, params)?;
                        }
                    }
                }
            }
            Some(Ok(Message::Response(_))) => {}
        }
    }
}

impl Server {
    fn handle_request(&mut self, method: &str, params: Value) -> Result<Value, MessageError> {
        match (self.state, LspRequestMethod::from(method)) {
            (State::Uninitialized, LspRequestMethod::Initialize) => Ok(self.initialize(&params)),
            (State::Uninitialized, _) => Err(MessageError::NotInitialized),
            (State::ShutDown, _) => Err(MessageError::ShutDown),
            (_, LspRequestMethod::Initialize) => Err(MessageError::AlreadyInitialized),
            (_, LspRequestMethod::Shutdown) => {
                self.publish_outdated_diagnostics()?;
                self.state = State::ShutDown;
                Ok(Value::Null)
            }
            (_, LspRequestMethod::TextDocumentCodeAction) => {
                Ok(json!(self.list_code_actions(&from_value(params)?)?))
            }
            _ => Err(MessageError::UnknownMethod(method.into())),
        }
    }

    fn initialize(&mut self, params: &Value) -> Value {
        const FULL_TEXT_SYNC: u8 = 1;
        self.state = State::Running;
        self.can_watch_files =
            params["capabilities"]["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true;
        json!({
            "serverInfo": { "name": "doclint", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "textDocumentSync": { "openClose": true, "change": FULL_TEXT_SYNC, "save": true },
                "codeActionProvider": { "codeActionKinds": [actions::QUICK_FIX, actions::FIX_ALL] },
            },
        })
    }

    fn handle_notification(
        &mut self,
        method: LspNotificationMethod<'_>,
        params: Value,
    ) -> Result<(), MessageError> {
        match method {
            LspNotificationMethod::Initialized if self.can_watch_files => register_file_watcher()?,
            LspNotificationMethod::TextDocumentDidOpen => {
                let item = from_value::<DidOpenTextDocumentParams>(params)?.text_document;
                let buffer = Buffer::new(&item.uri, item.text, item.language_id == LanguageKind::Python);
                self.documents
                    .insert(item.uri, OpenDocument { buffer, version: item.version, analysis: None });
                self.workspace.clear_file_caches();
            }
            LspNotificationMethod::TextDocumentDidChange => {
                let DidChangeTextDocumentParams { text_document, mut content_changes } = from_value(params)?;
                let document = self.documents.get_mut(&text_document.text_document_identifier.uri);
                let document = document.ok_or(MessageError::DocumentNotOpen)?;
                let Some(TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument(change)) =
                    content_changes.pop()
                else {
                    return Err(MessageError::PartialChange);
                };
                (document.buffer.text, document.version, document.analysis) =
                    (change.text, text_document.version, None);
            }
            LspNotificationMethod::TextDocumentDidClose => {
                let uri = from_value::<DidCloseTextDocumentParams>(params)?.text_document.uri;
                self.documents.remove(&uri);
                let params = PublishDiagnosticsParams { uri, version: None, diagnostics: Vec::new() };
                send_notification(LspNotificationMethod::TextDocumentPublishDiagnostics, params)?;
            }
            // Any file may contain a definition, a fragment or a setting that an open one depends on.
            LspNotificationMethod::TextDocumentDidSave
            | LspNotificationMethod::WorkspaceDidChangeWatchedFiles
            | LspNotificationMethod::WorkspaceDidChangeConfiguration => {
                self.workspace.clear_file_caches();
                self.documents.values_mut().for_each(|document| document.analysis = None);
            }
            _ => {}
        }
        Ok(())
    }

    fn list_code_actions(&mut self, params: &CodeActionParams) -> Result<Vec<CodeAction>, MessageError> {
        self.publish_outdated_diagnostics()?;
        let uri = &params.text_document.uri;
        let Some(document) = self.documents.get_mut(uri) else { return Ok(Vec::new()) };
        // A client may not report changed files, and a fix must never be based on an outdated import.
        if actions::may_be_applied(params) {
            self.workspace.clear_file_caches();
            let old_diagnostics =
                document.analysis.as_ref().map(|analysis| convert::convert_diagnostics(uri, analysis));
            let analysis = document.analysis.insert(self.workspace.analyze_buffer(&document.buffer));
            if old_diagnostics != Some(convert::convert_diagnostics(uri, analysis)) {
                publish_diagnostics(uri, document.version, analysis)?;
            }
        }
        match &document.analysis {
            Some(Ok(Some(analysis))) => Ok(catch_panic(|| actions::list_actions(analysis, params))??),
            _ => Ok(Vec::new()),
        }
    }

    fn publish_outdated_diagnostics(&mut self) -> io::Result<()> {
        for (uri, document) in self.documents.iter_mut().filter(|(_, document)| document.analysis.is_none()) {
            let analysis = document.analysis.insert(self.workspace.analyze_buffer(&document.buffer));
            publish_diagnostics(uri, document.version, analysis)?;
        }
        Ok(())
    }
}

fn register_file_watcher() -> io::Result<()> {
    let registration = json!({
        "id": "doclint-files",
        "method": LspNotificationMethod::WorkspaceDidChangeWatchedFiles.as_str(),
        "registerOptions": { "watchers": [{ "globPattern": "**/*.{py,pyi,toml,json,yml,yaml,rst}" }] },
    });
    let method = LspRequestMethod::ClientRegisterCapability.into();
    send_message(Request::new(RequestId::from(0), method, json!({ "registrations": [registration] })))
}

fn publish_diagnostics(uri: &Uri, version: i32, analysis: &AnalysisResult) -> io::Result<()> {
    let diagnostics = convert::convert_diagnostics(uri, analysis);
    let params = PublishDiagnosticsParams { uri: uri.clone(), version: Some(version), diagnostics };
    send_notification(LspNotificationMethod::TextDocumentPublishDiagnostics, params)
}

fn send_notification(method: LspNotificationMethod<'_>, params: impl serde::Serialize) -> io::Result<()> {
    send_message(Notification::new(method.into(), params))
}

fn send_message(message: impl Into<Message>) -> io::Result<()> {
    message.into().write(&mut io::stdout().lock())
}
