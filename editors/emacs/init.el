(with-eval-after-load 'eglot
  (add-to-list 'eglot-server-programs '(rst-mode . ("doc-lsp" "serve"))))
(add-hook 'rst-mode-hook #'eglot-ensure)
