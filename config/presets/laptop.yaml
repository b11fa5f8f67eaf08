description: real data and frozen encoders, for any CPU
models:
  mbert: {kind: frozen}
  indobert: {kind: frozen}
