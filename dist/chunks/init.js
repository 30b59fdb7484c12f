"use strict";const e=require("./rolldown-runtime.js");let t=require("node:fs"),n=require("node:path");const r=require("./core.js"),i=require("./offline-run.js");n=e.r(n,1);var a=r.an();const o=e=>(0,a.stringify)(e,{version:`1.1`,lineWidth:0,blockQuote:!1}).trimEnd();function s({name:e,needsValues:t}){if(t===void 0)return[`  - ${o(e)}`];let[n]=t.split(/[\r\n\u0085\u2028\u2029]/);return[`  - path: ${o(e)}`,`    # ${n?.replace(/\p{Cc}/gu,` `)}`,`    scenarios:`,`      - name: required-values`,`        values: [] # files, as for helm -f`,`        set: [] # KEY=VALUE, as for helm --set`]}function c(e,t){return[`version: 1`,``,"# The clusters to check against: presets (`arch-lint profile list`) or profile files.",`profiles:`,...e.map(e=>`  - ${o(e)}`),``,`sources:`,...t.flatMap(s),...t.some(({name:e})=>e===`.`)?[]:[`  - . # also finds those added later`],``].join(`
`)}async function l(e){let t=await r.w({...e,paths:[`.`],fixes:!1}),{sources:n}=await r.h(t);if(n.length===0)throw new r.Xn(`No chart, Kustomize folder or manifest is here. Run init at the top of a repository that has one.`);return(await r.K(n,i.t(t))).map(({name:e,checked:t,failures:r},i)=>({name:e,needsValues:t||n[i]?.kind!==`chart`?void 0:r[0]?.message??`Its defaults render no workload.`}))}exports.initialise=async function(e){var i;let a=process.cwd(),s=r.En(a)??a,u=await l(e),d=n.default.join(a,r.C.find(e=>(0,t.existsSync)(e))??r.C[0]),f=(e,n)=>{let i=r.Tn(a,e);if((0,t.existsSync)(e))return`Kept ${i}, which already exists.`;if(!r.An(s,e))throw new r.Xn(`This leads out of the repository. Remove the link.`,{file:i});return r.wn(e,n),`Wrote ${i}.`};return[`Found ${r.Gn(u.length,`source`)}.`,f(d,c(e.profiles??[`multi-arch`],u)),f(n.default.join(s,`.github/workflows/arch-lint.yml`),(i=s===a?void 0:r.Tn(s,d),`name: arch-lint

on:
  pull_request:
  merge_group:

permissions:
  contents: read
  checks: write
  pull-requests: write

jobs:
  arch-lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: org/arch-lint@v1
        with:
          only-new: true
${i===void 0?``:`          config: ${o(i)}
`}`)),...u.filter(({needsValues:e})=>e).map(({name:e})=>`${e} needs values: fill in its scenario in the config.`),e.profiles?"Next, run `arch-lint`.":"Next, name your clusters under `profiles` in the config, and run `arch-lint`."]};