// Package specs holds runnable examples, and the data of the smallest.
package specs

import _ "embed" // for the example data

// WeatherName is the file name of Weather.
const WeatherName = "seattle-weather.csv"

// Weather is Seattle's daily weather from 2012 to 2015: NOAA data, in the public
// domain, as the Vega data sets distribute them.
//
//go:embed seattle-weather.csv
var Weather []byte
