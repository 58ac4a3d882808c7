"""Translates a Keras model, layer by layer, into the form that the light runtime runs.

A general converter would keep the strings, the searches and our loops; translated by hand, the
network gets ONNX Runtime's own attention and LSTM, and 8-bit products.
"""

from lisa_tf.export.onnx.packing import add_light_form

__all__ = ["add_light_form"]
