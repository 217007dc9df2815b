;;; Does what a user would on docs/index.rst, and prints what Emacs then shows.  -*- lexical-binding: t -*-

(require 'json)

(defun wait-for (condition)
  (let ((deadline (+ (float-time) 45)))
    (while (not (funcall condition))
      (when (> (float-time) deadline)
        (error "Waited in vain for %S" condition))
      (accept-process-output nil 0.05))))

(defun report (name value)
  (princ (format "%s\n" (json-encode (list name value)))))

(find-file "docs/index.rst")
;; Eglot connects after the command that opened the file, and batch mode has no commands.
(run-hooks 'post-command-hook)
(wait-for #'eglot-managed-p)
(wait-for (lambda () (flymake-start) (flymake-diagnostics)))

(let* ((found (car (flymake-diagnostics)))
       (start (flymake-diagnostic-beg found))
       (end (flymake-diagnostic-end found)))
  (report "marked" (buffer-substring-no-properties start end))
  (setq last-nonmenu-event ?\r) ; Otherwise Eglot opens a mouse menu.
  (cl-letf (((symbol-function 'completing-read) (lambda (_prompt choices &rest _) (caar choices))))
    (eglot-code-actions start end "quickfix" t))
  (report "fixed" (buffer-substring-no-properties (point-min) (point-max)))
  (save-buffer) ; Eglot holds changes back until Emacs is idle, which in batch mode it never is.
  (goto-char start))

(let (hover)
  (eglot-hover-eldoc-function (lambda (text &rest _) (setq hover text)))
  (wait-for (lambda () hover))
  (report "hover" (substring-no-properties hover)))

(goto-char (point-max))
(insert "   kitchen.Kettle.po")
(completion-at-point)
(report "completed" (buffer-substring-no-properties (line-beginning-position) (point)))

(find-file "tea.md")
(run-hooks 'post-command-hook)
(wait-for #'eglot-managed-p)
(wait-for (lambda () (flymake-start) (flymake-diagnostics)))
(report "markdown" (vconcat (mapcar #'flymake-diagnostic-text (flymake-diagnostics))))
(eglot-shutdown (eglot-current-server) nil 60)
