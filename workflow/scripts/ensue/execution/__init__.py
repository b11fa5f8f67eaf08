"""Where jobs run and with what, and the record that they leave."""
