"""Prices as exchanges and yfinance hand them out."""

import pytest

from netf_cli.errors import InputError
from tests.io.naive import by_id


def test_the_volume_does_not_stand_in_for_prices_with_a_currency(read):
    text = "Date,Close,Volume\n2024-01-02,$1.5,100\n2024-01-03,$2.5,300\n"
    with pytest.raises(InputError, match="'Close' has a currency"):
        read(text)
    assert by_id(read(text, flagged="keep", value_columns=("Close",))) == {"Close": [1.5, 2.5]}
    assert by_id(read(text, value_columns=("Volume",))) == {"Volume": [100, 300]}


def test_an_upper_header_chooses_all_its_columns(read):
    text = "Price,Adj Close,Adj Close,Close,Close\nTicker,A,B,A,B\nDate,,,,\n"
    text += "2024-01-02,1,2,3,4\n2024-01-03,5,6,7,8\n"
    assert by_id(read(text, value_columns=("close",))) == {"Close A": [3, 7], "Close B": [4, 8]}
