SELECT day, cents FROM {{ ref('takings') }} FINAL WHERE toString(till) = '7' AND buyer = 7
