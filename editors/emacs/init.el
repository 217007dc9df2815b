(with-eval-after-load 'eglot
  (add-to-list 'eglot-server-programs '((rst-mode markdown-mode) . ("doc-lsp" "serve"))))
(add-hook 'rst-mode-hook #'eglot-ensure)
(add-hook 'markdown-mode-hook
          (lambda ()
            (when (and buffer-file-name (locate-dominating-file buffer-file-name "conf.py"))
              (eglot-ensure))))
