from wordclf_fast.classifier import *
from wordclf_fast.training import train
from wordclf_fast.cases import contest_cases
from wordclf_fast.inputs import pack, Packed
