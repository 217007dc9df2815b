module org.ex.house { exports org.ex; exports org.ex.parts; }
